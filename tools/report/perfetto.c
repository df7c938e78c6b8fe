// SPDX-License-Identifier: GPL-2.0
/* Chrome's trace event JSON, which ui.perfetto.dev opens. */
#include <string.h>

#include "report.h"
#include "util/jsonl.h"

/* Made-up processes, above the kernel's PID_MAX_LIMIT. */
#define CPUS_PID	5000000
#define ASYNC_PID	4999999

struct timeline {
	struct nest nest;
	FILE *out;
	u64 last_async_id;
};

static void add_event(const struct event *event, void *context)
{
	struct timeline *timeline = context;
	struct json_object *args = event_scratch(event);

	if (event->lost_before) {
		struct event loss = {
			.kind = KIND_KERNEL,
			.name = "lost events",
			.time_ns = event->time_ns,
			.place = { .cpu = event->place.cpu, .comm = "<idle>" },
		};
		char *count __autofree = xasprintf("{\"count\":%lld}", event->lost_before);

		nest_add(&timeline->nest, &loss, event->lost_before > 0 ? count : NULL);
	}
	event_set_args(args, event);
	if (event->kind == KIND_INTERVAL) {
		jsonl_set_integer(args, "duration_ns", event->duration_ns);
		jsonl_set_integer(args, "start_pid", event->starter.pid);
		jsonl_set_text(args, "start_comm", event->starter.comm);
	}
	nest_add(&timeline->nest, event, jsonl_string(args));
}

static int tid_of(const struct thread *thread)
{
	const struct place *place = &thread->place;

	return place->pid ?: CPUS_PID + 1 + place->cpu * NR_CONTEXTS + (int)place->context;
}

static int pid_of(const struct thread *thread)
{
	return thread->place.pid ? thread->tgid ?: thread->place.pid : CPUS_PID;
}

/* Leaves the object open. */
static void begin_object(FILE *out, char phase, const char *name, int pid, int tid)
{
	struct json_object *text = jsonl_text(name);

	fprintf(out, ",\n{\"ph\":\"%c\",\"name\":%s,\"pid\":%d,\"tid\":%d", phase, jsonl_string(text), pid, tid);
	json_object_put(text);
}

/* The format counts in microseconds. */
static void print_time(FILE *out, const char *key, u64 ns)
{
	fprintf(out, ",\"%s\":%llu.%03llu", key, ns / 1000, ns % 1000);
}

static void end_object(FILE *out, const char *category, u64 time_ns, const char *args)
{
	print_time(out, "ts", time_ns);
	fprintf(out, ",\"cat\":\"%s\",\"args\":%s}", category, *args ? args : "{}");
}

static void print_async(struct timeline *timeline, char phase, const char *name, u64 time_ns,
			const char *args)
{
	begin_object(timeline->out, phase, name, ASYNC_PID, ASYNC_PID);
	fprintf(timeline->out, ",\"id2\":{\"local\":\"0x%llx\"}", timeline->last_async_id);
	end_object(timeline->out, "async", time_ns, args);
}

static void print_span(void *context, struct span *span, const struct span *parent __always_unused,
		       const char *name, const char *args)
{
	const struct thread *thread = span->thread;
	struct timeline *timeline = context;
	FILE *out = timeline->out;

	if (span->shape == SPAN_INSTANT) {
		begin_object(out, 'i', name, pid_of(thread), tid_of(thread));
		fputs(",\"s\":\"t\"", out);
	} else if (span->shape == SPAN_NESTED && thread->place.context == IN_TASK) {
		begin_object(out, 'X', name, pid_of(thread), tid_of(thread));
		print_time(out, "dur", span->end_ns - span->start_ns);
	} else {
		timeline->last_async_id++;
		print_async(timeline, 'b', name, span->start_ns, args);
		print_async(timeline, 'e', name, span->end_ns, "");
		return;
	}
	end_object(out, event_kind_names[span->kind], span->start_ns, args);
}

static void print_name(FILE *out, const char *what, int pid, int tid, const char *name)
{
	struct json_object *args = jsonl_object();

	jsonl_set_text(args, "name", name);
	begin_object(out, 'M', what, pid, tid);
	end_object(out, "__metadata", 0, jsonl_string(args));
	json_object_put(args);
}

static void print_thread_name(FILE *out, const struct thread *thread)
{
	char *name __autofree = thread->place.pid ? xstrdup(thread->name) :
			xasprintf("CPU %d %s", thread->place.cpu, thread->name);

	print_name(out, "thread_name", pid_of(thread), tid_of(thread), name);
	if (pid_of(thread) == tid_of(thread))
		print_name(out, "process_name", pid_of(thread), tid_of(thread), name);
}

void report_perfetto(struct report *report)
{
	struct timeline timeline = {};
	const struct thread *thread;
	struct json_object *totals;

	report_read(report, add_event, &timeline);
	timeline.out = output_begin(&report->output);
	fprintf(timeline.out, "{\"traceEvents\":[\n"
		"{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"CPUs\"}}", CPUS_PID);
	print_name(timeline.out, "process_name", ASYNC_PID, ASYNC_PID, "Asynchronous intervals");
	list_for_each(thread, &timeline.nest.threads)
		print_thread_name(timeline.out, thread);
	nest_walk(&timeline.nest, &(struct nest_visitor){ print_span, NULL, &timeline });
	nest_notes(&timeline.nest, &report->notes);

	totals = report_totals(report);
	fprintf(timeline.out, "\n],\"displayTimeUnit\":\"ns\",\"otherData\":%s}\n", jsonl_string(totals));
	json_object_put(totals);
	nest_clear(&timeline.nest);
}
