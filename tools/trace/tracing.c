// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "proc/diagnose.h"
#include "proc/proc.h"
#include "stat/result.h"
#include "trace_marker.h"
#include "tracing.h"
#include "util/jsonl.h"
#include "util/text.h"

static FILE *open_session;

void tracing_parse(struct tracing *tracing, const struct command *command, int argc, char **argv)
{
	const struct option_spec specs[] = {
		OPTION("where", TEXT, &tracing->query.where, "EXPR",
		       "only where this holds, as in 'duration_ns > 5000 && ret < 0'"),
		OPTION("steps", FLAG, &tracing->query.steps, NULL, "also every start and step"),
		{ "event", &tracing->events, "EVENT,...", "other kernel events too, as in 'sched:*'",
		  OPTION_LIST, 'e' },
		OPTION("trace-marker", FLAG, &tracing->trace_marker, NULL,
		       "also the lines that the command writes to trace_marker"),
		OPTION("buffer-kb", COUNT, &tracing->buffer_kb, "N",
		       "the size of each CPU's buffer (default 4096)"),
		{}
	};

	tracing->command = command;
	options_parse(&tracing->options, command, specs, argc, argv);
	if (tracing->trace_marker && !tracing->options.command)
		die_usage("--trace-marker catches one command's lines; add -- COMMAND");
}

/* It holds the instance, so after a die() it must go first. */
static void close_session(void)
{
	if (open_session)
		fclose(open_session);
	open_session = NULL;
}

static void enable_events(struct tracing *tracing)
{
	struct list names = {};
	const char *name;

	list_add_words(&names, tracing->events, LIST_SEPARATORS);
	list_for_each(name, &names)
		if (!instance_enable(tracing->instance, name))
			die_usage("the kernel has no event '%s'; 'trace-cmd list -e' shows those that it has",
				  text_safe(name));
	list_clear(&names, free);
}

void tracing_run(struct tracing *tracing, void (*drain)(void *context), void *context)
{
	char *words __autofree = NULL;
	struct run *run = &tracing->run;

	open_session = proc_open("trace", "r+");
	*run = (struct run){
		.options = &tracing->options,
		.context = context,
		.tick_ns = INSTANCE_TICK_NS,
		.tick = drain,
		.readable = drain,
	};
	run_prepare(run);
	tracing->instance = instance_create(tracing->buffer_kb);
	atexit(close_session);
	run->fds = tracing->instance->fds;
	run->nr_fds = tracing->instance->nr_cpus;
	words = xasprintf(" instance=%s", tracing->instance->name);
	tracing->query.words = words;
	query_enable(&tracing->query, tracing->options.glob, open_session);
	if (tracing->events)
		enable_events(tracing);
	if (tracing->trace_marker)
		trace_marker_redirect(tracing->instance->tracefs);
	diagnose_before_run(&tracing->options);
	run_loop(run);
}

static void note_losses(struct tracing *tracing, const struct record *name)
{
	s128 refused = record_integer(name, "refused");

	for (int i = 0; i < NR_COUNTERS; i++) {
		u64 count = record_integer(name, counter_names[i]);

		if (count && counter_meanings[i] && i != FILTERED)
			list_add(&tracing->notes, xasprintf("%s: %llu %s", record_text(name, "name"),
							    count, counter_meanings[i]));
	}
	if (refused)
		list_add(&tracing->notes, xasprintf("%s: %llu refused by the trace buffer",
						    record_text(name, "name"), (u64)refused));
}

void tracing_stop(struct tracing *tracing)
{
	struct record *record;

	/* A marker's event that -e has named would go on after the session, with no filter. */
	if (tracing->events)
		instance_disable(tracing->instance);
	proc_write(open_session, "stop");
	instance_stop(tracing->instance);
	proc_rewind(open_session);
	while ((record = record_read(open_session))) {
		if (record_is(record, "warning")) {
			list_add(&tracing->notes, text_safe(record_text(record, "text")));
			free(record);
		} else {
			note_losses(tracing, record);
			list_add(&tracing->names, record);
		}
	}
	close_session();

	tracing->lost = instance_lost(tracing->instance);
	if (tracing->lost)
		list_add(&tracing->notes,
			 xasprintf("%llu event%s lost; narrow the pattern, add --where, or raise --buffer-kb",
				   tracing->lost, tracing->lost == 1 ? " was" : "s were"));
}

struct json_object *tracing_totals(const struct tracing *tracing, u64 nr_events)
{
	struct json_object *totals = jsonl_object(), *names;
	const struct record *name;

	jsonl_set_text(totals, "type", "recording");
	jsonl_set_integer(totals, "events", nr_events);
	jsonl_set_integer(totals, "lost", tracing->lost);
	names = jsonl_set(totals, "markers", jsonl_array());
	list_for_each(name, &tracing->names)
		jsonl_set_text(jsonl_push(names, record_json(name, "")), "type", name->type);
	return totals;
}

bool tracing_name_fired(const struct record *name)
{
	for (int i = 0; i < NR_COUNTERS; i++)
		if (record_integer(name, counter_names[i]))
			return true;
	return record_integer(name, "count");
}

static bool anything_fired(const struct tracing *tracing)
{
	const struct record *name;

	list_for_each(name, &tracing->names)
		if (tracing_name_fired(name))
			return true;
	return false;
}

static void explain_silence(const struct tracing *tracing)
{
	const struct record *name;
	u64 filtered = 0;

	list_for_each(name, &tracing->names)
		filtered += record_integer(name, "filtered");
	if (filtered)
		note("--where let nothing through, of %llu that fired", filtered);
	else if (!anything_fired(tracing))
		diagnose_silence(tracing->command, &tracing->options, tracing->names.count);
}

int tracing_finish(struct tracing *tracing, u64 nr_events)
{
	bool matched = tracing->names.count;
	const char *text;

	instance_destroy(tracing->instance);
	list_for_each(text, &tracing->notes)
		note("%s", text);
	if (!nr_events || !matched)
		explain_silence(tracing);
	diagnose_after_run(&tracing->options);
	list_clear(&tracing->notes, free);
	list_clear(&tracing->names, free);
	free(tracing->events);
	return run_finish(&tracing->run) ?: matched ? EXIT_SUCCESS : EXIT_FAILURE;
}
