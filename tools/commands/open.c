// SPDX-License-Identifier: GPL-2.0
/* kmark open: the intervals in flight, oldest first. */
#include "cli/run.h"
#include "proc/diagnose.h"
#include "proc/proc.h"
#include "proc/query.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/table.h"
#include "util/units.h"

/* Across a change of clock. It sorts first and passes --over, lest a stuck one be hidden. */
#define UNKNOWN_AGE UINT64_MAX

struct interval {
	u64 age_ns;
	struct record *record;
};

static void free_interval(void *item)
{
	struct interval *interval = item;

	free(interval->record);
	free(interval);
}

static int oldest_first(const void *a, const void *b)
{
	const struct interval *first = a, *second = b;

	return ORDER(second->age_ns, first->age_ns);
}

/* Returns how many more match, but are too young. */
static size_t read_intervals(struct list *intervals, const char *glob, u64 over_ns)
{
	FILE *file = proc_open("open", "r");
	struct record *record;
	size_t younger = 0;

	while ((record = record_read(file))) {
		u64 age_ns = record_find(record, "age_ns") ? record_integer(record, "age_ns") :
							     UNKNOWN_AGE;
		bool selected = record_is(record, "open") &&
				name_matches(record_text(record, "name"), true, glob);

		if (selected && age_ns >= over_ns) {
			struct interval *interval = xzalloc(sizeof(*interval));

			*interval = (struct interval){ age_ns, record };
			list_add(intervals, interval);
		} else {
			younger += selected;
			free(record);
		}
	}
	fclose(file);
	list_sort(intervals, oldest_first);
	return younger;
}

static void set_json(struct json_object *object, const struct interval *interval)
{
	const struct record *record = interval->record;
	const char *step = record_find(record, "step");

	jsonl_set_text(object, "name", record_text(record, "name"));
	if (interval->age_ns == UNKNOWN_AGE)
		jsonl_set(object, "age_ns", NULL);
	else
		jsonl_set_integer(object, "age_ns", interval->age_ns);
	jsonl_set_integer(object, "pid", record_integer(record, "pid"));
	jsonl_set_text(object, "comm", record_text(record, "comm"));
	jsonl_set_integer(object, "cpu", record_integer(record, "cpu"));
	jsonl_set_text(object, "context", record_text(record, "context"));
	site_set_json(object, record);
	jsonl_set_text(object, "step", step);
	jsonl_set(object, "step_ns", step ? jsonl_integer(record_integer(record, "step_ns")) : NULL);
	jsonl_set(object, "args", record_json(record, RECORD_ARG));
}

static void add_cells(struct table *table, const struct interval *interval)
{
	char *args __autofree = record_pairs(interval->record, RECORD_ARG);
	const struct record *record = interval->record;
	const char *step = record_find(record, "step");

	table_text(table, interval->age_ns == UNKNOWN_AGE ? "?" : format_ns(interval->age_ns).text);
	table_text(table, record_text(record, "name"));
	table_text(table, record_text(record, "pid"));
	table_text(table, record_text(record, "comm"));
	table_text(table, record_text(record, "cpu"));
	if (step)
		table_cell(table, "%s at +%s", step, format_ns(record_integer(record, "step_ns")).text);
	else
		table_cell(table, "-");
	table_cell(table, "%s:%s", record_text(record, "file"), record_text(record, "line"));
	table_text(table, args);
}

static void print_json(const struct list *intervals, FILE *out)
{
	struct json_object *object = jsonl_object();
	const struct interval *interval;

	list_for_each(interval, intervals) {
		set_json(object, interval);
		jsonl_show(object, out);
	}
	json_object_put(object);
}

static void print_text(const struct list *intervals, FILE *out)
{
	const struct interval *interval;
	struct table table = {};

	table_columns(&table, ">AGE NAME >PID COMM >CPU STEP START ARGUMENTS");
	list_for_each(interval, intervals)
		add_cells(&table, interval);
	table_print(&table, out, 0);
}

/* Says why there can be nothing to show, if that is so. */
static bool explain_unmeasured(const char *glob)
{
	bool any_interval = false, measured = false;
	const struct marker *marker;
	struct catalog catalog;

	catalog_load(&catalog);
	list_for_each(marker, &catalog.markers.values) {
		if (!marker_matches(marker, glob) || !marker_site(marker, "start"))
			continue;
		measured |= marker_is_paired(marker);
		any_interval = true;
	}
	if (any_interval && !measured)
		note("nothing is measuring '%s', so its starts are not kept; run kmark enable '%s', then the workload, then this again",
		     glob, glob);
	else if (!catalog_matches(&catalog, glob))
		diagnose_no_match(&catalog, glob, NULL);
	else if (!measured && !diagnose_faults(&catalog, glob))
		note("'%s' matches only events, which are never open; count them with: kmark stat '%s'",
		     glob, glob);
	catalog_clear(&catalog);
	return !measured;
}

static int show_open(const struct options *options, u64 over_ns, struct output *output)
{
	struct list intervals = {};
	int status = EXIT_SUCCESS;
	size_t younger;

	younger = read_intervals(&intervals, options->glob, over_ns);
	if (!intervals.count && !younger && explain_unmeasured(options->glob)) {
		status = EXIT_FAILURE;
	} else {
		(options->json ? print_json : print_text)(&intervals, output_begin(output));
		output_end(output);
		if (!intervals.count && younger)
			note("%zu open, but none for as long as %s", younger, format_ns(over_ns).text);
		else if (!intervals.count)
			note("no interval of '%s' is open now", options->glob);
	}
	list_clear(&intervals, free_interval);
	return status;
}

/* Measures for a time itself, and shows what is open at the end. */
static int measure_and_show(const struct options *options, u64 over_ns, struct output *output)
{
	FILE *session = proc_open("session", "r+");
	struct run run = { .options = options };
	int status;

	run_prepare(&run);
	query_enable(&(struct query){}, options->glob, session);
	diagnose_before_run(options);
	run_loop(&run);
	status = show_open(options, over_ns, output);
	fclose(session);
	return run_finish(&run) ?: status;
}

static int run_open(const struct command *command, int argc, char **argv)
{
	u64 over_ns = 0;
	const struct option_spec specs[] = {
		OPTION("over", DURATION, &over_ns, "TIME", "only those at least this old, such as 1s"),
		{}
	};
	struct options options;
	struct output output;
	int status;

	options_parse(&options, command, specs, argc, argv);
	output_open(&output, options.output, OUTPUT_STREAM);
	if (options.duration_ns || options.command)
		status = measure_and_show(&options, over_ns, &output);
	else
		status = show_open(&options, over_ns, &output);
	output_close(&output);
	return status;
}

const struct command cmd_open = {
	.name = "open",
	.operands = "[GLOB]",
	.summary = "show the intervals in flight, oldest first",
	.examples = "  kmark open --over 1s                 # among all that is being measured\n"
		    "  kmark open 'ds_*' --duration 10s     # measure, then show what is left open\n",
	.takes = TAKES_GLOB | TAKES_OUTPUT | TAKES_RUN,
	.run = run_open,
};
