// SPDX-License-Identifier: GPL-2.0
/* kmark stat: counts, percentiles and histograms. */
#include <string.h>

#include "cli/run.h"
#include "proc/diagnose.h"
#include "proc/proc.h"
#include "proc/query.h"
#include "stat/result_print.h"
#include "util/output.h"
#include "util/text.h"

enum format { TEXT, JSON, PROMETHEUS };

struct stat_job {
	const struct command *command;
	struct options options;
	struct query query;
	u64 interval_ns;
	bool enabled;
	enum format format;
	struct output output;
	FILE *session;
	struct result *previous;	/* the totals when the last period ended */
	u64 periods;
};

static bool has_open_intervals(const struct result *result)
{
	const struct row *row;

	list_for_each(row, &result->rows.values)
		if (row->counters[OPEN])
			return true;
	return false;
}

static void print_results(struct stat_job *job, const struct list *results,
			  const struct catalog *catalog)
{
	FILE *out = output_begin(&job->output);
	struct result *result;

	list_for_each(result, results) {
		result_sort(result);
		if (job->format == TEXT && result_at)
			fputc('\n', out);
		if (job->format == TEXT)
			result_print_text(result, catalog, out);
		else if (job->format == JSON)
			result_print_json(result, catalog, out);
	}
	if (job->format == PROMETHEUS)
		results_print_prometheus(results, out);
	output_end(&job->output);
}

static struct result *read_session(struct stat_job *job)
{
	struct list results = {};
	struct result *totals;

	proc_rewind(job->session);
	results_read(&results, job->session);
	if (results.count != 1)
		die("marker.ko gave no figures; build it and kmark from one source");
	totals = results.items[0];
	list_clear(&results, NULL);
	return totals;
}

/* Prometheus wants counters, so it gets the totals even with --interval. */
static void print_session(struct stat_job *job, const struct result *totals)
{
	struct result *shown = result_copy(totals);
	struct catalog catalog = {};
	struct list results = {};

	list_add(&results, shown);
	if (job->interval_ns && job->format != PROMETHEUS) {
		shown->period = ++job->periods;
		if (job->previous)
			result_subtract(shown, job->previous);
	}
	if (job->format != PROMETHEUS && has_open_intervals(shown))
		catalog_load(&catalog);
	print_results(job, &results, &catalog);
	catalog_clear(&catalog);
	list_clear(&results, result_free);
}

static void report_warning(const struct stat_job *job, const struct result *result)
{
	char *text __autofree = result->warning ? text_safe(result->warning) : NULL;

	if (text && !(job->previous && job->previous->warning))
		note("%s", text);
}

static void end_period(void *context)
{
	struct stat_job *job = context;
	struct result *totals = read_session(job);

	/* Until a marker loads there is nothing to say, and -o's file is left alone. */
	if (totals->rows.values.count)
		print_session(job, totals);
	report_warning(job, totals);
	result_free(job->previous);
	job->previous = totals;
}

static int measure(struct stat_job *job)
{
	struct run run = {
		.options = &job->options,
		.context = job,
		.tick_ns = job->interval_ns,
		.tick = end_period,
	};
	struct result *totals;
	bool matched, fired;

	job->session = proc_open("session", "r+");
	run_prepare(&run);
	query_enable(&job->query, job->options.glob, job->session);
	diagnose_before_run(&job->options);
	run_loop(&run);
	proc_write(job->session, "stop");
	totals = read_session(job);
	fclose(job->session);

	matched = totals->rows.values.count;
	fired = result_is_active(totals);
	if (fired || (matched && job->format != TEXT))
		print_session(job, totals);
	report_warning(job, totals);
	if (fired)
		diagnose_after_run(&job->options);
	else
		diagnose_silence(job->command, &job->options, matched);
	result_free(totals);
	result_free(job->previous);
	return run_finish(&run) ?: matched ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool keep_if_matched(void *item, void *glob)
{
	struct row *row = item;

	if (name_matches(row->name, row->is_interval, glob))
		return true;
	row_free(row);
	return false;
}

/* Keeps the rows that @glob matches; all, if it is the pattern that was enabled. */
static bool narrow(struct result *result, const char *glob)
{
	if (!strcmp(glob, result->pattern) || !strcmp(glob, "*"))
		return true;
	map_keep(&result->rows, keep_if_matched, (char *)glob);
	return result->rows.values.count;
}

static int show_enabled(struct stat_job *job)
{
	const char *glob = job->options.glob;
	FILE *file = proc_open("stat", "r");
	struct list all = {}, shown = {};
	struct catalog catalog;
	struct result *result;

	results_read(&all, file);
	fclose(file);
	if (!all.count)
		die("nothing is enabled; start with: kmark enable '%s'", glob);
	list_for_each(result, &all)
		if (narrow(result, glob))
			list_add(&shown, result);
	if (!shown.count)
		die("nothing that is enabled matches '%s'; 'kmark stat --enabled' shows all that is",
		    glob);
	catalog_load(&catalog);
	print_results(job, &shown, &catalog);
	list_for_each(result, &shown) {
		report_warning(job, result);
		diagnose_faults(&catalog, job->options.has_glob ? glob : result->pattern);
	}
	catalog_clear(&catalog);
	list_clear(&shown, NULL);
	list_clear(&all, result_free);
	return EXIT_SUCCESS;
}

static enum format choose_format(const char *name, bool json)
{
	static const char *const names[] = {
		[TEXT] = "text", [JSON] = "json", [PROMETHEUS] = "prometheus",
	};

	if (!name)
		return json ? JSON : TEXT;
	for (size_t format = 0; format < ARRAY_SIZE(names); format++) {
		if (strcasecmp(name, names[format]))
			continue;
		if (json && format != JSON)
			die_usage("--json and --format %s disagree; give one", names[format]);
		return format;
	}
	die_usage("there is no format '%s'; choose text, json or prometheus", text_safe(name));
}

static void check_enabled_options(const struct stat_job *job)
{
	if (!query_is_empty(&job->query))
		die_usage("--enabled shows what was asked of 'kmark enable'; give --by, --where, --value, --steps and --groups to that");
	if (job->interval_ns || job->options.duration_ns || job->options.command)
		die_usage("--enabled prints the totals at once; leave it out to measure for a time");
}

static int run_stat(const struct command *command, int argc, char **argv)
{
	struct stat_job job = { .command = command };
	const char *format = NULL;
	const struct option_spec specs[] = {
		OPTION("query", GROUP, query_options(&job.query), NULL, NULL),
		OPTION("interval", PERIOD, &job.interval_ns, "TIME",
		       "print each period's own figures"),
		OPTION("enabled", FLAG, &job.enabled, NULL,
		       "print the totals that 'kmark enable' keeps, at once"),
		OPTION("format", TEXT, &format, "FORMAT", "text, json or prometheus"),
		{}
	};
	int status;

	options_parse(&job.options, command, specs, argc, argv);
	job.format = choose_format(format, job.options.json);
	if (job.enabled)
		check_enabled_options(&job);
	else
		options_need_glob(&job.options, command);
	output_open(&job.output, job.options.output,
		    job.format == PROMETHEUS ? OUTPUT_REPLACE : OUTPUT_STREAM);
	status = job.enabled ? show_enabled(&job) : measure(&job);
	output_close(&job.output);
	query_clear(&job.query);
	return status;
}

const struct command cmd_stat = {
	.name = "stat",
	.operands = "GLOB",
	.summary = "count markers and time intervals, with percentiles and histograms",
	.examples = "  kmark stat 'ds_*' --duration 10s\n"
		    "  kmark stat ds_read --by fd --where 'len >= 4096' --interval 1s\n"
		    "  kmark stat 'ds_*' --json -o before.json -- ./workload\n",
	.takes = TAKES_GLOB | TAKES_OUTPUT | TAKES_RUN,
	.run = run_stat,
};
