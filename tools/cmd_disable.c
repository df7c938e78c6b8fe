// SPDX-License-Identifier: GPL-2.0
/* kmark disable: undo kmark enable. */
#include "options.h"
#include "proc.h"
#include "text.h"

static __noreturn void explain_refusal(const struct record *refusal)
{
	const struct record *record;
	struct list records = {};
	char *patterns = NULL;

	proc_load("control", &records);
	list_for_each(record, &records)
		if (record_is(record, "enabled"))
			append(&patterns, " '%s'", text_safe(record_text(record, "pattern")));
	die("%s; %s%s", text_safe(record_text(refusal, "text")),
	    patterns ? "these are enabled:" : "nothing is enabled", patterns ?: "");
}

static int run_disable(const struct command *command, int argc, char **argv)
{
	char *line __autofree = NULL;
	struct record *refusal;
	struct options options;
	FILE *control;

	options_parse(&options, command, NULL, argc, argv);
	line = xasprintf("disable %s", options.glob);
	control = proc_open("control", "r+");
	refusal = proc_try_write(control, line);
	if (refusal)
		explain_refusal(refusal);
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
