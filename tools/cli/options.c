// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "options.h"
#include "util/text.h"
#include "util/units.h"

#define MAX_OPTIONS	32
#define MAX_GLOB	127
#define OPERAND		1	/* what getopt returns for one */
#define FIRST_LONG	256	/* and for specs[0], if it has no letter */

struct parser {
	const struct command *command;
	struct option_spec specs[MAX_OPTIONS];
	bool seen[MAX_OPTIONS];
	int nr_specs;
	int argc;
	char **argv;
};

static void add_specs(struct parser *parser, const struct option_spec *specs)
{
	for (; specs && specs->name; specs++) {
		if (parser->nr_specs == MAX_OPTIONS)
			abort();
		if (specs->type == OPTION_GROUP)
			add_specs(parser, specs->value);
		else
			parser->specs[parser->nr_specs++] = *specs;
	}
}

static __noreturn void print_help(const struct parser *parser)
{
	const struct command *command = parser->command;

	printf("usage: kmark %s [OPTION...] %s%s\n\n%c%s.\n\n", command->name, command->operands,
	       command->takes & TAKES_RUN ? " [-- COMMAND...]" : "",
	       toupper(command->summary[0]), command->summary + 1);
	for (int i = 0; i < parser->nr_specs; i++) {
		const struct option_spec *spec = &parser->specs[i];

		char *form __autofree = xasprintf("--%s %s", spec->name, spec->argument ?: "");

		if (spec->letter)
			printf("  -%c, %-20s %s\n", spec->letter, form, spec->help);
		else
			printf("      %-20s %s\n", form, spec->help);
	}
	if (command->examples)
		printf("\nExamples:\n%s", command->examples);
	exit(EXIT_SUCCESS);
}

static __noreturn void refuse_option(const struct parser *parser)
{
	const char *word = parser->argv[optind - 1], *name = parser->command->name;
	char *typed = xstrndup(word, strcspn(word, "="));

	if (optopt >= FIRST_LONG)
		die_usage("%s takes no value", text_safe(typed));
	if (optopt)
		typed = xasprintf("-%c", optopt);
	for (int i = 0; !optopt && i < parser->nr_specs; i++)
		if (text_distance(typed + strspn(typed, "-"), parser->specs[i].name) <= 2)
			die_usage("%s has no option %s; did you mean --%s?", name, text_safe(typed),
				  parser->specs[i].name);
	die_usage("%s has no option %s; see 'kmark %s --help'", name, text_safe(typed), name);
}

static void set_duration(const struct parser *parser, const struct option_spec *spec)
{
	char *text __autofree = xstrdup(optarg);
	bool period = spec->type == OPTION_PERIOD;
	const char *fault;
	u64 *ns = spec->value;

	/* "--over 5 ms" arrives as two words. */
	if (!text[strspn(text, "0123456789.")] && optind < parser->argc &&
	    duration_unit(parser->argv[optind]))
		append(&text, " %s", parser->argv[optind++]);
	fault = parse_duration(text, period ? NSEC_PER_SEC : 0, ns);
	if (!fault && period && *ns < NSEC_PER_MSEC)
		fault = "is too short; the least is 1ms";
	if (fault)
		die_usage("--%s '%s' %s", spec->name, text_safe(text), fault);
}

static void set_count(const struct option_spec *spec)
{
	s128 count;
	const char *end = scan_integer(optarg, &count);

	if (!end || *end || count < 1 || count > INT64_MAX)
		die_usage("--%s needs a whole number above 0, not '%s'", spec->name,
			  text_safe(optarg));
	*(u64 *)spec->value = count;
}

static void set_option(struct parser *parser, int index)
{
	const struct option_spec *spec = &parser->specs[index];

	if (parser->seen[index] && spec->type != OPTION_FLAG && spec->type != OPTION_LIST)
		die_usage("--%s is given twice; give it once", spec->name);
	switch (spec->type) {
	case OPTION_FLAG:
		*(bool *)spec->value = true;
		break;
	case OPTION_TEXT:
		*(const char **)spec->value = optarg;
		break;
	case OPTION_LIST:
		append(spec->value, "%s%s", parser->seen[index] ? "," : "", optarg);
		break;
	case OPTION_COUNT:
		set_count(spec);
		break;
	case OPTION_DURATION:
	case OPTION_PERIOD:
		set_duration(parser, spec);
		break;
	case OPTION_GROUP:
		break;
	}
	parser->seen[index] = true;
}

/* Moves the operands to argv[1] and on, and returns their number. Stops after "--". */
static int read_options(struct parser *parser)
{
	char *letters __autofree = xstrdup("-:");
	struct option longs[MAX_OPTIONS + 1] = {};
	int nr_operands = 0, found;

	for (int i = 0; i < parser->nr_specs; i++) {
		const struct option_spec *spec = &parser->specs[i];
		bool has_argument = spec->type != OPTION_FLAG;

		longs[i] = (struct option){ spec->name, has_argument, NULL, FIRST_LONG + i };
		if (spec->letter)
			append(&letters, "%c%s", spec->letter, has_argument ? ":" : "");
	}
	while ((found = getopt_long(parser->argc, parser->argv, letters, longs, NULL)) != -1) {
		if (found == OPERAND)
			parser->argv[++nr_operands] = optarg;
		else if (found == '?')
			refuse_option(parser);
		else if (found == ':')
			die_usage("%s needs a value; see 'kmark %s --help'",
				  text_safe(parser->argv[optind - 1]), parser->command->name);
		for (int i = 0; i < parser->nr_specs; i++)
			if (found == FIRST_LONG + i || found == parser->specs[i].letter)
				set_option(parser, i);
	}
	return nr_operands;
}

static bool is_glob(const char *text)
{
	for (; *text; text++)
		if (!isalnum((unsigned char)*text) && !strchr("_*?[]!-", *text))
			return false;
	return true;
}

static void refuse_expanded_glob(const struct command *command, char **words, int count)
{
	size_t shared = strcspn(words[0], "./ ");

	for (int i = 0; i < count; i++) {
		if (access(words[i], F_OK))
			return;
		while (strncmp(words[0], words[i], shared))
			shared--;
	}
	words[0][shared] = '\0';
	die_usage("the shell has expanded the pattern into the names of files; quote it: kmark %s '%s*'",
		  command->name, text_safe(words[0]));
}

static const char *check_glob(const struct command *command, char **words, int count)
{
	if (count > 1 || !is_glob(words[0]))
		refuse_expanded_glob(command, words, count);
	if (count > 1)
		die_usage("%s takes one pattern, and '%s' is a second%s", command->name,
			  text_safe(words[1]),
			  command->takes & TAKES_RUN ? "; put -- before a command to run" : "");
	if (strlen(words[0]) > MAX_GLOB)
		die_usage("the pattern has %zu characters; the limit is %d", strlen(words[0]),
			  MAX_GLOB);
	if (!*words[0] || !is_glob(words[0]))
		die_usage("'%s' is not a pattern; use letters, digits, _ and the wildcards * ? [], as in 'ds_*'",
			  text_safe(words[0]));
	return words[0];
}

void options_need_glob(const struct options *options, const struct command *command)
{
	if (!options->has_glob)
		die_usage("%s needs a pattern, as in: kmark %s 'ds_*'; 'kmark list' shows the names",
			  command->name, command->name);
}

void options_parse(struct options *options, const struct command *command,
		   const struct option_spec *specs, int argc, char **argv)
{
	struct parser parser = { .command = command, .argc = argc, .argv = argv };
	bool help = false;
	const struct option_spec run_specs[] = {
		OPTION("duration", PERIOD, &options->duration_ns, "TIME",
		       "measure for this long, such as 10s"),
		{}
	}, output_specs[] = {
		OPTION("json", FLAG, &options->json, NULL, "print one JSON object to a line"),
		{ "output", &options->output, "FILE", "write to FILE", OPTION_TEXT, 'o' },
		{}
	}, help_specs[] = {
		{ "help", &help, NULL, "show this help", OPTION_FLAG, 'h' },
		{}
	};
	int nr_operands;

	*options = (struct options){ .glob = "*" };
	add_specs(&parser, specs);
	add_specs(&parser, command->takes & TAKES_RUN ? run_specs : NULL);
	add_specs(&parser, command->takes & TAKES_OUTPUT ? output_specs : NULL);
	add_specs(&parser, help_specs);
	nr_operands = read_options(&parser);
	if (help)
		print_help(&parser);

	if (!(command->takes & TAKES_RUN)) {
		while (optind < argc)
			argv[++nr_operands] = argv[optind++];
	} else if (optind < argc) {
		options->command = argv + optind;
	} else if (!strcmp(argv[argc - 1], "--")) {
		die_usage("a command to run must follow --");
	}

	if (command->takes & TAKES_FILES) {
		options->files = argv + 1;
		options->nr_files = nr_operands;
	} else if (nr_operands) {
		options->glob = check_glob(command, argv + 1, nr_operands);
		options->has_glob = true;
	}
	if (command->takes & NEEDS_GLOB)
		options_need_glob(options, command);
}
