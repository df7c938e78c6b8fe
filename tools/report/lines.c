// SPDX-License-Identifier: GPL-2.0
/* A line for each event, as text or as JSON. */

#include "report.h"
#include "util/jsonl.h"
#include "util/text.h"
#include "util/units.h"

static void print_loss_json(const struct event *event, FILE *out)
{
	struct json_object *object = jsonl_object();

	jsonl_set_text(object, "type", "lost");
	jsonl_set_integer(object, "time_ns", event->time_ns);
	jsonl_set_integer(object, "cpu", event->place.cpu);
	jsonl_set(object, "count", event->lost_before > 0 ? jsonl_integer(event->lost_before) : NULL);
	jsonl_print(object, out);
}

void report_print_json(const struct event *event, void *out)
{
	if (event->lost_before)
		print_loss_json(event, out);
	jsonl_show(report_set_event(event_scratch(event), event), out);
}

static void print_time_and_cpu(const struct event *event, FILE *out)
{
	fprintf(out, "%6llu.%09llu [%03d] ", event->time_ns / NSEC_PER_SEC,
		event->time_ns % NSEC_PER_SEC, event->place.cpu);
}

void report_print_text(const struct event *event, void *out)
{
	const struct place *place = event->kind == KIND_INTERVAL ? &event->starter : &event->place;
	const char *text = event_text(event);
	char *comm = text_safe(place->comm);

	if (event->lost_before) {
		print_time_and_cpu(event, out);
		fprintf(out, "LOST %s event%s\n",
			event->lost_before > 0 ? format_integer(event->lost_before).text : "some",
			plural(event->lost_before));
	}
	print_time_and_cpu(event, out);
	fprintf(out, "%15s-%-7d ", comm, place->pid);
	free(comm);
	text_print(event->name, out);
	if (event->kind == KIND_INTERVAL)
		fprintf(out, " %s", format_ns(event->duration_ns).text);
	else if (event->kind == KIND_STEP)
		fprintf(out, " +%s", format_ns(event->step_ns).text);
	if (place->context != IN_TASK)
		fprintf(out, " (%s)", context_names[place->context]);
	if (*text)
		fputs(": ", out);
	text_print(text, out);
	fputc('\n', out);
}

void report_lines(struct report *report)
{
	FILE *out = output_begin(&report->output);

	report_read(report, report->json ? report_print_json : report_print_text, out);
	if (report->json)
		jsonl_print(report_totals(report), out);
}
