// SPDX-License-Identifier: GPL-2.0
/* kmark disable: undo kmark enable. */
#include "cli/options.h"
#include "proc/proc.h"

static int run_disable(const struct command *command, int argc, char **argv)
{
	char *line __autofree = NULL;
	struct options options;
	FILE *control;

	options_parse(&options, command, NULL, argc, argv);
	line = xasprintf("disable %s", options.glob);
	control = proc_open("control", "r+");
	proc_write(control, line);
	fclose(control);
	return EXIT_SUCCESS;
}

const struct command cmd_disable = {
	.name = "disable",
	.operands = "GLOB",
	.summary = "stop what 'enable' began, and discard its figures",
	.examples = "  kmark disable 'ds_*'\n"
		    "  kmark disable '*'\n",
	.takes = NEEDS_GLOB,
	.run = run_disable,
};
