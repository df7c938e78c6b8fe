// SPDX-License-Identifier: GPL-2.0
/* What the outputs of kmark report share. */
#include "report.h"
#include "util/jsonl.h"
#include "util/units.h"

void report_read(struct report *report, void (*visit)(const struct event *event, void *context),
		 void *context)
{
	input_read(&report->input, visit, context);
	input_notes(&report->input, &report->notes);
	if (!report->input.nr_events)
		list_add(&report->notes, xstrdup("the recording holds no events"));
}

struct json_object *report_totals(const struct report *report)
{
	const struct input *input = &report->input;
	struct json_object *object = jsonl_object();

	jsonl_set_text(object, "type", "recording");
	jsonl_set_integer(object, "events", input->nr_events);
	jsonl_set_integer(object, "first_ns", input->first_ns);
	jsonl_set_integer(object, "elapsed_ns", input->last_ns - input->first_ns);
	jsonl_set_integer(object, "lost", (s128)input->lost + input->missing);
	jsonl_set_bool(object, "lost_more", input->lost_more || input->unreadable);
	return object;
}

static void set_place(struct json_object *object, const struct place *place)
{
	jsonl_set_integer(object, "pid", place->pid);
	jsonl_set_text(object, "comm", place->comm);
	jsonl_set_integer(object, "cpu", place->cpu);
	jsonl_set_text(object, "context", context_names[place->context]);
}

struct json_object *report_set_event(struct json_object *object, const struct event *event)
{
	bool is_interval = event->kind == KIND_INTERVAL;

	jsonl_set_text(object, "type", event_kind_names[event->kind]);
	jsonl_set_text(object, "name", event->name);
	jsonl_set_integer(object, "time_ns", event->time_ns);
	set_place(object, is_interval ? &event->starter : &event->place);
	/* As text, since a reader that rounds to a double would confuse neighbours. */
	if (is_interval || event->kind == KIND_START || event->kind == KIND_STEP)
		jsonl_set_text(object, "interval_id", format_hex(event->interval_id).text);
	if (event->kind == KIND_STEP)
		jsonl_set_integer(object, "step_ns", event->step_ns);
	if (is_interval) {
		jsonl_set_integer(object, "duration_ns", event->duration_ns);
		jsonl_set_bool(object, "keyed", event->keyed);
	}
	if (event_ended_away(event))
		set_place(jsonl_member(object, "ended_in"), &event->place);
	event_set_args(jsonl_member(object, "args"), event);
	return object;
}
