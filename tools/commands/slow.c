// SPDX-License-Identifier: GPL-2.0
/* kmark slow: the slow, the stuck and the silent, each with its history. */
#include <sys/param.h>

#include "cli/run.h"
#include "proc/diagnose.h"
#include "proc/proc.h"
#include "proc/query.h"
#include "slow/history_print.h"
#include "slow/hook.h"
#include "slow/watchdog.h"
#include "trace/instance.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/text.h"
#include "util/units.h"

#define MOST_TOP	1000
#define MOST_BUFFERS	65536
#define NOT_GIVEN	UINT64_MAX

struct slow_job {
	const struct command *command;
	struct options options;
	struct query query;
	u64 over_ns, top, buffers;
	struct output output;
	struct run run;
	FILE *session;
	struct instance *instance;	/* NULL if nothing can be committed */
	struct history_reader reader;
	struct watchdog watchdog;
	struct hook hook;
	struct byte_fields byte_fields;
	struct list worst;		/* for --top, the worst first */
	u64 nr_reports;
};

enum loss {
	INCOMPLETE, LOST_EVENTS, EXEC_SKIPPED,
	/* The kernel counts the rest, by these keys. */
	NO_BUFFER, BUFFER_FULL, LOST_STEPS, DROPPED, ABANDONED, UNMATCHED, MISSED,
	NR_LOSSES
};

static const struct {
	const char *key, *meaning;
} losses[NR_LOSSES] = {
	{ "incomplete", "histories that did not arrive whole, and are not shown; ask for fewer" },
	{ "lost_events", "records that found the trace buffer full" },
	{ "exec_skipped", "reports for which the command of --exec was not run" },
	{ "no_buffer", "records that found no buffer free; raise --buffers" },
	{ "buffer_full", "records that found their interval's buffer full" },
	{ "lost_steps", "steps that could not be added to an interval" },
	{ "dropped", "starts that found no room, and were not timed" },
	{ "abandoned", "starts that were cancelled or given up; kmark stat shows why" },
	{ "unmatched", "ends that found no start" },
	{ "missed", "firings within a probe, which were not seen" },
};

struct totals {
	u64 started, committed;
	bool any_interval;
	u64 lost[NR_LOSSES];
};

static void print_report(struct slow_job *job, const struct history *history)
{
	char *text __autofree = NULL;
	size_t size;
	FILE *stream = must(open_memstream(&text, &size));

	if (job->options.json)
		history_print_json(history, stream);
	else
		history_print_text(history, &job->byte_fields, stream);
	fclose(stream);
	fputs(text, output_begin(&job->output));
	output_end(&job->output);
	job->run.stop |= job->output.reader_left;
	hook_run(&job->hook, history, text);
	job->nr_reports++;
}

static void keep_if_among_worst(struct slow_job *job, struct history *history)
{
	struct list *worst = &job->worst;
	size_t at = worst->count;
	u64 ns = history_ns(history);

	list_add(worst, history);
	for (; at && history_ns(worst->items[at - 1]) < ns; at--)
		worst->items[at] = worst->items[at - 1];
	worst->items[at] = history;
	if (worst->count > job->top)
		history_free(worst->items[--worst->count]);
}

static void take_history(struct history *history, void *context)
{
	const struct record *head = history_head(history);
	struct slow_job *job = context;

	byte_fields_learn(&job->byte_fields, record_text(head, "name"));
	if (job->top && record_is(head, "slow")) {
		keep_if_among_worst(job, history);
		return;
	}
	print_report(job, history);
	history_free(history);
}

static void read_histories(void *context)
{
	struct slow_job *job = context;

	if (job->instance)
		instance_read(job->instance, history_read_event, &job->reader);
}

static void tick(void *context)
{
	struct slow_job *job = context;

	read_histories(job);
	watchdog_check(&job->watchdog, job->session);
	hook_tend(&job->hook);
}

static bool commits(const struct slow_job *job)
{
	return job->over_ns != NOT_GIVEN || job->top || job->query.where;
}

/* Returns the tag that tells our histories from those of other commands and modules. */
static unsigned int listen_for_histories(struct slow_job *job)
{
	/* Small tags are left to people. */
	unsigned int tag = (unsigned int)random_tag() >> 2 | 1U << 30;

	char *filter __autofree = xasprintf("tag == %u", tag);

	job->instance = instance_create(0);
	instance_set(job->instance, "events/" HISTORY_SYSTEM "/" HISTORY_EVENT "/filter", filter);
	instance_enable(job->instance, HISTORY_SYSTEM ":" HISTORY_EVENT);
	return tag;
}

static void attach(struct slow_job *job)
{
	char *words __autofree = xstrdup("");

	job->session = proc_open("slow", "r+");
	if (commits(job))
		append(&words, " tag=%u", listen_for_histories(job));
	if (job->over_ns != NOT_GIVEN)
		append(&words, " over=%llu", job->over_ns);
	if (job->top)
		append(&words, " top=%llu", job->top);
	if (job->watchdog.stuck_ns)
		append(&words, " stuck=%llu", job->watchdog.stuck_ns);
	if (job->watchdog.silent_ns)
		append(&words, " silent");
	if (job->buffers)
		append(&words, " buffers=%llu", job->buffers);
	job->query.words = words;
	query_enable(&job->query, job->options.glob, job->session);
	job->query.words = NULL;
	/* While their modules are still here. */
	byte_fields_learn(&job->byte_fields, "");
}

static void read_totals(struct slow_job *job, struct totals *totals)
{
	struct record *record;

	proc_rewind(job->session);
	while ((record = record_read(job->session))) {
		if (record_is(record, "warning")) {
			char *text __autofree = text_safe(record_text(record, "text"));

			note("%s", text);
		}
		totals->any_interval |= record_is(record, "interval");
		totals->started += record_integer(record, "started");
		totals->committed += record_integer(record, "committed");
		for (int loss = NO_BUFFER; loss < NR_LOSSES; loss++)
			totals->lost[loss] += record_integer(record, losses[loss].key);
		free(record);
	}
	if (job->instance)
		totals->lost[LOST_EVENTS] = instance_lost(job->instance);
	totals->lost[INCOMPLETE] = totals->committed - MIN(totals->committed, job->reader.nr_whole);
}

static void print_losses(struct slow_job *job, const struct totals *totals)
{
	struct json_object *object;
	bool any = false;

	for (int loss = 0; loss < NR_LOSSES; loss++) {
		if (totals->lost[loss])
			note("%s %llu: %s", losses[loss].key, totals->lost[loss], losses[loss].meaning);
		any |= totals->lost[loss] != 0;
	}
	if (!any || !job->options.json)
		return;
	object = jsonl_object();
	jsonl_set_text(object, "type", "losses");
	for (int loss = 0; loss < NR_LOSSES; loss++)
		jsonl_set_integer(object, losses[loss].key, totals->lost[loss]);
	jsonl_print(object, output_begin(&job->output));
	output_end(&job->output);
}

/* Says why nothing was seen. Returns whether the markers were of the right kind at least. */
static bool explain_nothing(const struct slow_job *job, const struct totals *totals)
{
	const char *glob = job->options.glob;
	bool usable = totals->any_interval, only_events;
	const struct marker *marker;
	struct catalog catalog;

	catalog_load(&catalog);
	list_for_each(marker, &catalog.markers.values)
		if (marker_matches(marker, glob))
			usable |= job->watchdog.silent_ns || marker_site(marker, "start");
	only_events = !usable && catalog_matches(&catalog, glob) && !diagnose_faults(&catalog, glob);
	catalog_clear(&catalog);
	if (only_events)
		note("'%s' matches only events, which take no time; to hear when they stop: kmark slow '%s' --silent 1s",
		     glob, glob);
	else
		diagnose_silence(job->command, &job->options, usable);
	return usable;
}

static int conclude(struct slow_job *job)
{
	const struct history *history;
	struct totals totals = {};
	bool fired;

	watchdog_check(&job->watchdog, job->session);
	proc_write(job->session, "stop");
	if (job->instance)
		instance_stop(job->instance);
	read_histories(job);
	list_for_each(history, &job->worst)
		print_report(job, history);
	read_totals(job, &totals);
	totals.lost[EXEC_SKIPPED] = hook_finish(&job->hook);
	print_losses(job, &totals);

	fired = totals.started || totals.lost[UNMATCHED] || job->watchdog.saw_firing;
	if (!fired && !explain_nothing(job, &totals))
		return EXIT_FAILURE;
	if (fired && !job->nr_reports && totals.any_interval)
		note("nothing to report among %llu interval%s", totals.started, plural(totals.started));
	else if (fired && !job->nr_reports)
		note("nothing was silent for %s", format_ns(job->watchdog.silent_ns).text);
	/* That there was nothing is a result too, and replaces an earlier run's. */
	output_begin(&job->output);
	output_end(&job->output);
	return EXIT_SUCCESS;
}

static int watch(struct slow_job *job)
{
	struct run *run = &job->run;
	int status;

	*run = (struct run){
		.options = &job->options,
		.context = job,
		.tick_ns = MIN(watchdog_period(&job->watchdog), INSTANCE_TICK_NS),
		.tick = tick,
		.readable = read_histories,
	};
	run_prepare(run);
	attach(job);
	if (job->instance) {
		run->fds = job->instance->fds;
		run->nr_fds = job->instance->nr_cpus;
	}
	diagnose_before_run(&job->options);
	run_loop(run);
	status = conclude(job);
	fclose(job->session);
	if (job->instance)
		instance_destroy(job->instance);
	return run_finish(run) ?: status;
}

/* Leaves 0 for an option that was not given. */
static void check_wait(u64 *ns, const char *option)
{
	if (!*ns)
		die_usage("%s needs a time above 0, such as 1s", option);
	if (*ns == NOT_GIVEN)
		*ns = 0;
}

static void check_options(struct slow_job *job)
{
	check_wait(&job->watchdog.stuck_ns, "--stuck");
	check_wait(&job->watchdog.silent_ns, "--silent");
	if (!commits(job) && !job->watchdog.stuck_ns && !job->watchdog.silent_ns)
		die_usage("say what to report: --over 5ms, --top 10, --where 'ret < 0', --stuck 1s or --silent 1s");
	if (job->top > MOST_TOP)
		die_usage("--top is at most %d; for more, use --over", MOST_TOP);
	if (job->buffers > MOST_BUFFERS)
		die_usage("--buffers is at most %d", MOST_BUFFERS);
}

static int run_slow(const struct command *command, int argc, char **argv)
{
	struct slow_job job = {
		.command = command,
		.over_ns = NOT_GIVEN,
		.reader = { .deliver = take_history, .context = &job },
		.watchdog = { NOT_GIVEN, NOT_GIVEN, .report = take_history, .context = &job },
	};
	const struct option_spec specs[] = {
		OPTION("over", DURATION, &job.over_ns, "TIME", "intervals that last at least this long"),
		OPTION("where", TEXT, &job.query.where, "EXPR",
		       "intervals for which this holds, as in 'ret < 0'"),
		OPTION("top", COUNT, &job.top, "N", "the N longest, printed at the end"),
		OPTION("stuck", DURATION, &job.watchdog.stuck_ns, "TIME",
		       "intervals still open after this long, with their task's stacks"),
		OPTION("silent", DURATION, &job.watchdog.silent_ns, "TIME",
		       "markers that stop firing for this long, with their last data"),
		OPTION("exec", TEXT, &job.hook.command, "COMMAND",
		       "run this for each report, which is its standard input"),
		OPTION("buffers", COUNT, &job.buffers, "N",
		       "room on each CPU for the steps of N open intervals (default 512)"),
		{}
	};
	int status;

	options_parse(&job.options, command, specs, argc, argv);
	check_options(&job);
	output_open(&job.output, job.options.output, OUTPUT_LIVE);
	status = watch(&job);
	output_close(&job.output);
	list_clear(&job.worst, history_free);
	history_reader_clear(&job.reader);
	watchdog_clear(&job.watchdog);
	byte_fields_clear(&job.byte_fields);
	return status;
}

const struct command cmd_slow = {
	.name = "slow",
	.operands = "GLOB",
	.summary = "show the slow, stuck or silent ones, each with its history",
	.examples = "  kmark slow 'ds_*' --over 5ms\n"
		    "  kmark slow ds_read --top 10 -- ./workload\n"
		    "  kmark slow 'ds_*' --stuck 1s --exec 'logger -t kmark'\n"
		    "  kmark slow dq_message --silent 1s\n",
	.takes = NEEDS_GLOB | TAKES_OUTPUT | TAKES_RUN,
	.run = run_slow,
};
