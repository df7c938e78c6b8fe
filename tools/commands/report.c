// SPDX-License-Identifier: GPL-2.0
/* kmark report: a recording as text or as pictures. */
#include <unistd.h>

#include "cli/options.h"
#include "report/progress.h"
#include "report/report.h"

struct form {
	const char *name, *help;
	void (*write)(struct report *report);
	const char *file;	/* a name to suggest, if it is not for a terminal */
	bool has_stacks;
};

static const struct form lines = { .write = report_lines };
static const struct form forms[] = {
	{ "summary", "counts, percentiles, histograms and the slowest intervals",
	  report_summary, NULL, false },
	{ "stacks", "the top stacks, rebuilt from nested intervals and B| and E| lines",
	  report_stacks, NULL, true },
	{ "folded", "all of those stacks, for flame-graph tools", report_folded, NULL, true },
	{ "perfetto", "a timeline for ui.perfetto.dev", report_perfetto, "trace.json", false },
	{ "html", "one page with histograms, heat maps and a flame graph",
	  report_html, "report.html", true },
};

static const struct form *choose_form(const bool *chosen)
{
	const struct form *form = &lines;

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		if (chosen[i] && form != &lines)
			die_usage("--%s and --%s do not go together; run one after the other",
				  form->name, forms[i].name);
		if (chosen[i])
			form = &forms[i];
	}
	return form;
}

static void check_usage(const struct options *options, const struct form *form, bool by_count)
{
	if (options->nr_files > 1)
		die_usage("report reads one recording; to write to a file, use -o FILE");
	if (form->file && options->json)
		die_usage("--%s and --json do not go together; leave out --json", form->name);
	if (by_count && !form->has_stacks)
		die_usage("--by-count weighs stacks; add --stacks, --folded or --html");
	if (form->file && !options->output && isatty(STDOUT_FILENO))
		die_usage("--%s is not for a terminal; add -o %s", form->name, form->file);
}

static int run_report(const struct command *command, int argc, char **argv)
{
	struct report report = {};
	struct option_spec specs[ARRAY_SIZE(forms) + 2] = {
		[ARRAY_SIZE(forms)] = OPTION("by-count", FLAG, &report.by_count, NULL,
					     "weigh stacks by count, not by self time"),
	};
	bool chosen[ARRAY_SIZE(forms)] = {};
	const struct form *form;
	struct options options;
	const char *path, *text;

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		specs[i] = (struct option_spec)OPTION(forms[i].name, FLAG, &chosen[i], NULL, forms[i].help);
	options_parse(&options, command, specs, argc, argv);
	path = options.nr_files ? options.files[0] : "trace.dat";
	form = choose_form(chosen);
	check_usage(&options, form, report.by_count);
	report.json = options.json;

	output_open(&report.output, options.output, OUTPUT_STREAM);
	output_spare(&report.output, path, "recording");
	input_open(&report.input, path);
	/* A bar would garble lines that reach the terminal as they are read, or through a pager. */
	if (form != &lines || report.output.file != stdout || lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0)
		progress_enable();
	form->write(&report);
	output_end(&report.output);
	output_close(&report.output);

	list_for_each(text, &report.notes)
		note("%s", text);
	list_clear(&report.notes, free);
	input_close(&report.input);
	return EXIT_SUCCESS;
}

const struct command cmd_report = {
	.name = "report",
	.operands = "[FILE]",
	.summary = "show a recording, trace.dat by default, as text or pictures",
	.examples = "  kmark report                         # a line for each event\n"
		    "  kmark report --summary old.dat\n"
		    "  kmark report --html -o report.html\n"
		    "  kmark report --perfetto -o trace.json\n",
	.takes = TAKES_FILES | TAKES_OUTPUT,
	.run = run_report,
};
