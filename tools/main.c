// SPDX-License-Identifier: GPL-2.0
/* kmark: measure the kernel through its markers. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "util/child.h"
#include "util/text.h"

/* In the order of the help. */
static const struct command *const commands[] = {
	&cmd_list,
	&cmd_stat,
	&cmd_open,
	&cmd_enable,
	&cmd_disable,
	&cmd_diff,
	&cmd_slow,
	&cmd_trace,
	&cmd_record,
	&cmd_report,
	&cmd_stacks,
};

static void print_help(FILE *out)
{
	fputs("usage: kmark COMMAND [OPTION...]\n\nMeasure the kernel through its markers.\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-8s %-7s %s\n", commands[i]->name, commands[i]->operands,
			commands[i]->summary);
	fputs("\nA GLOB is a marker's name or a quoted pattern, such as 'ds_*'.\n"
	      "'kmark COMMAND --help' shows the options and examples.\n", out);
}

static const struct command *find_command(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(name, commands[i]->name))
			return commands[i];
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (text_distance(name, commands[i]->name) <= 1)
			die_usage("there is no command '%s'; did you mean '%s'?", text_safe(name),
				  commands[i]->name);
	die_usage("there is no command '%s'; see 'kmark --help'", text_safe(name));
}

int main(int argc, char **argv)
{
	const struct command *command;

	text_init();
	child_init();
	setvbuf(stderr, NULL, _IOLBF, 0);
	if (argc < 2) {
		print_help(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		if (argc == 2) {
			print_help(stdout);
			return EXIT_SUCCESS;
		}
		command = find_command(argv[2]);
		return command->run(command, 2, (char *[]){ argv[2], "--help", NULL });
	}
	command = find_command(argv[1]);
	return command->run(command, argc - 1, argv + 1);
}
