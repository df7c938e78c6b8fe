// SPDX-License-Identifier: GPL-2.0
/* kmark stacks: who caused it, from the application down to the marker. */
#include <unistd.h>

#include "cli/run.h"
#include "proc/diagnose.h"
#include "proc/proc.h"
#include "proc/query.h"
#include "stacks/join.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/text.h"
#include "util/units.h"

#define DEFAULT_TOP		10
#define DEFAULT_STACK_KB	16
#define MAX_BUFFER_KB		(1 << 20)
/* A process that registers a helper waits for the next one. */
#define TICK_NS			(20 * NSEC_PER_MSEC)

enum counter { WANTED, FILTERED, TAKEN, OPEN, ABANDONED, UNMATCHED, DROPPED, MISSED, NR_COUNTERS };

static const char *const counter_keys[NR_COUNTERS] = {
	"wanted", "filtered", "taken", "open", "abandoned", "unmatched", "dropped", "missed",
};

struct stacks_job {
	struct options options;
	const char *where;
	u64 over_ns, top, stack_kb, buffer_kb;
	bool at_start, folded, html;
	struct output output;
	struct join join;

	u64 counters[NR_COUNTERS];
	bool has_events, has_intervals;
};

static void poll_join(void *context)
{
	join_poll(context);
}

static void enable(const struct stacks_job *job, FILE *session)
{
	char *words __autofree = xasprintf(" tag=%llu over=%llu%s", job->join.reader.tag,
					   job->over_ns, job->at_start ? " at_start" : "");

	query_enable(&(struct query){ .where = job->where, .words = words }, job->options.glob,
		     session);
}

static void read_counters(struct stacks_job *job, FILE *session, struct list *notes)
{
	struct record *record;

	proc_rewind(session);
	while ((record = record_read(session))) {
		if (record_is(record, "warning"))
			list_add(notes, text_safe(record_text(record, "text")));
		job->has_events |= record_is(record, "event");
		job->has_intervals |= record_is(record, "interval");
		for (int i = 0; i < NR_COUNTERS; i++)
			job->counters[i] += record_integer(record, counter_keys[i]);
		free(record);
	}
}

/* By the probe's own count, so that it covers every way in which perf can lose one. */
static u64 lost(const struct stacks_job *job)
{
	return job->counters[WANTED] - job->join.count;
}

static void add_note(struct list *notes, u64 count, const char *what, const char *text)
{
	if (count)
		list_add(notes, xasprintf("%llu %s%s %s", count, what, plural(count), text));
}

static void collect_notes(const struct stacks_job *job, struct list *notes)
{
	const struct join *join = &job->join;
	const u64 *counters = job->counters;

	add_note(notes, lost(job), "sample",
		 "lost; raise --buffer-kb, lower --stack-kb, or narrow the search with --where");
	add_note(notes, join->reader.lost_mappings, "record",
		 "of mappings and symbols lost, so some frames may be misnamed");
	add_note(notes, join->no_stack, "interval",
		 "with [no stack], having ended outside the task that began it; --at-start prevents that");
	add_note(notes, join->truncated, "user stack",
		 "[truncated]; for deep ones, raise --stack-kb");
	add_note(notes, join->undescribed, "stack", "not described by the process's stack helper");
	add_note(notes, counters[OPEN], "interval", "left out: still open");
	add_note(notes, counters[ABANDONED], "interval", "left out: cancelled or abandoned");
	add_note(notes, counters[DROPPED], "interval", "left out: no room in the table");
	add_note(notes, counters[MISSED], "firing", "left out: inside another probe");
	if (!counters[WANTED])
		add_note(notes, counters[FILTERED], "hit", "seen, but none passed --over and --where");
	if (job->has_events && job->over_ns)
		list_add(notes, xstrdup("events have no duration, so --over leaves them out"));
	else if (job->has_events && join->flame.by_time)
		list_add(notes, xstrdup("events have no duration, so they weigh nothing --by-time"));
}

static void print_summary(const struct stacks_job *job, FILE *out)
{
	struct json_object *summary = jsonl_object();

	jsonl_set_text(summary, "type", "summary");
	jsonl_set_integer(summary, "count", job->join.count);
	jsonl_set_integer(summary, "lost", lost(job));
	jsonl_set_integer(summary, "lost_mappings", job->join.reader.lost_mappings);
	jsonl_set_integer(summary, "no_stack", job->join.no_stack);
	jsonl_set_integer(summary, "truncated", job->join.truncated);
	jsonl_set_integer(summary, "undescribed", job->join.undescribed);
	for (int i = FILTERED; i < NR_COUNTERS; i++)
		jsonl_set_integer(summary, counter_keys[i], job->counters[i]);
	jsonl_print(summary, out);
}

static void print_result(struct stacks_job *job, const struct list *notes)
{
	char *title __autofree = xasprintf("kmark stacks %s", job->options.glob);
	struct flame *flame = &job->join.flame;
	FILE *out = output_begin(&job->output);

	if (job->options.json) {
		flame_print_json(flame, out);
		print_summary(job, out);
	} else if (job->folded) {
		flame_print_folded(flame, out);
	} else if (job->html) {
		flame_print_html(flame, title, notes, out);
	} else {
		flame_print_text(flame, job->top ?: DEFAULT_TOP, out);
	}
	output_end(&job->output);
}

static int measure(struct stacks_job *job, const struct command *command)
{
	struct run run = {
		.options = &job->options,
		.context = &job->join,
		.tick_ns = TICK_NS,
		.tick = poll_join,
		.readable = poll_join,
	};
	FILE *session = proc_open("stacks", "r+");
	struct list notes = {};
	const char *text;
	bool matched;

	run_prepare(&run);
	perf_open(&job->join.reader, job->stack_kb, job->buffer_kb);
	join_start(&job->join);
	enable(job, session);
	diagnose_before_run(&job->options);
	run.fds = job->join.reader.fds;
	run.nr_fds = job->join.reader.nr_fds;
	run_loop(&run);
	proc_write(session, "stop");
	read_counters(job, session, &notes);
	fclose(session);
	join_finish(&job->join);

	matched = job->has_events || job->has_intervals;
	collect_notes(job, &notes);
	if (job->join.count || (matched && job->options.json))
		print_result(job, &notes);
	list_for_each(text, &notes)
		note("%s", text);
	if (!job->join.count && !notes.count)
		diagnose_silence(command, &job->options, matched);
	list_clear(&notes, free);
	flame_clear(&job->join.flame);
	return run_finish(&run) ?: matched ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void check_usage(const struct stacks_job *job)
{
	int forms = job->options.json + job->folded + job->html;

	if (forms > 1)
		die_usage("--json, --folded and --html do not go together; give one");
	if (forms && job->top)
		die_usage("--top shortens the text; --json, --folded and --html give every stack");
	if (job->html && !job->options.output && isatty(STDOUT_FILENO))
		die_usage("--html is not for a terminal; add -o stacks.html");
	if (job->stack_kb > PERF_MAX_STACK_KB)
		die_usage("--stack-kb is at most %d, which fills a record of perf's", PERF_MAX_STACK_KB);
	if (job->buffer_kb > MAX_BUFFER_KB)
		die_usage("--buffer-kb is at most %d", MAX_BUFFER_KB);
}

static int run_stacks(const struct command *command, int argc, char **argv)
{
	struct stacks_job job = { .stack_kb = DEFAULT_STACK_KB };
	const struct option_spec specs[] = {
		OPTION("over", DURATION, &job.over_ns, "TIME", "only intervals that last this long"),
		OPTION("where", TEXT, &job.where, "EXPR", "only where this holds, as in 'len > 512'"),
		OPTION("by-time", FLAG, &job.join.flame.by_time, NULL,
		       "weigh stacks by their intervals' time, not by count"),
		OPTION("top", COUNT, &job.top, "N", "print the N heaviest stacks (default 10)"),
		OPTION("folded", FLAG, &job.folded, NULL, "all stacks, for flame-graph tools"),
		OPTION("html", FLAG, &job.html, NULL, "a page with a flame graph"),
		OPTION("at-start", FLAG, &job.at_start, NULL,
		       "take a stack at every start, even if the end may reject it"),
		OPTION("stack-kb", COUNT, &job.stack_kb, "N",
		       "copy N KiB of each user stack (default 16)"),
		OPTION("buffer-kb", COUNT, &job.buffer_kb, "N", "room for stacks on each CPU"),
		{}
	};
	int status;

	options_parse(&job.options, command, specs, argc, argv);
	check_usage(&job);
	output_open(&job.output, job.options.output, OUTPUT_STREAM);
	status = measure(&job, command);
	output_close(&job.output);
	return status;
}

const struct command cmd_stacks = {
	.name = "stacks",
	.operands = "GLOB",
	.summary = "show who caused it: kernel and user stacks, in any process",
	.examples = "  kmark stacks blk_read -- ./workload\n"
		    "  kmark stacks 'ds_*' --over 5ms --by-time --duration 10s\n"
		    "  kmark stacks blk_read --html -o stacks.html\n",
	.takes = NEEDS_GLOB | TAKES_OUTPUT | TAKES_RUN,
	.run = run_stacks,
};
