// SPDX-License-Identifier: GPL-2.0
/* kmark enable: keep measuring with no command running. */
#include "proc/diagnose.h"
#include "proc/proc.h"
#include "proc/query.h"

static int run_enable(const struct command *command, int argc, char **argv)
{
	struct query query = {};
	struct options options;
	FILE *control;

	options_parse(&options, command, query_options(&query), argc, argv);
	control = proc_open("control", "r+");
	query_enable(&query, options.glob, control);
	fclose(control);
	diagnose_before_run(&options);
	query_clear(&query);
	return EXIT_SUCCESS;
}

const struct command cmd_enable = {
	.name = "enable",
	.operands = "GLOB",
	.summary = "keep measuring with no command running",
	.examples = "  kmark enable 'ds_*' --by fd\n"
		    "  kmark stat --enabled\n"
		    "  kmark disable 'ds_*'\n",
	.takes = NEEDS_GLOB,
	.run = run_enable,
};
