// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "history_print.h"
#include "proc/catalog.h"
#include "util/jsonl.h"
#include "util/text.h"
#include "util/units.h"

/* The width of the column of times. */
#define MARGIN		12

/* The rest of the line, and below it the fields that are bytes. */
static void print_args(const char *name, const struct record *record,
		       const struct byte_fields *fields, FILE *out)
{
	char *dumps __autofree = NULL;
	size_t size;
	FILE *below = must(open_memstream(&dumps, &size));

	for (size_t i = 0; i < record->nr_fields; i++) {
		const struct field *field = &record->fields[i];
		const char *label = skip_prefix(field->key, RECORD_ARG);
		const char *quote = field->quoted ? "\"" : "";

		if (label && !byte_fields_dump(fields, name, field, below, MARGIN + 2))
			text_printf(out, " %s=%s%s%s", label, quote, field->value, quote);
	}
	fclose(below);
	fprintf(out, "%s\n%s", record_find(record, "cut") ? " (its arguments did not fit)" : "",
		dumps);
}

static void print_record(const struct history *history, const struct record *record,
			 const struct byte_fields *fields, FILE *out)
{
	char *time __autofree = NULL;
	const char *label = "start";

	if (record_is(record, "last")) {
		time = xasprintf("-%s", format_ns(record_integer(record, "age_ns")).text);
		label = record_text(record, "point");
	} else if (record_is(record, "step")) {
		time = xasprintf("+%s", format_ns(record_integer(record, "ns")).text);
		label = record_text(record, "name");
	} else if (record_is(record, "end")) {
		time = xasprintf("+%s", format_ns(history_ns(history)).text);
		label = "end";
	}
	text_printf(out, "%*s  %s", MARGIN, time ?: "0", label);
	print_args(record_text(history_head(history), "name"), record, fields, out);
}

static const char *member(struct json_object *object, const char *key)
{
	return json_object_get_string(json_object_object_get(object, key));
}

static void print_stack(struct json_object *task, const char *key, const char *title, FILE *out)
{
	struct json_object *stack = json_object_object_get(task, key);
	size_t count = stack ? json_object_array_length(stack) : 0;

	if (count)
		fprintf(out, "  %s:\n", title);
	for (size_t i = 0; i < count; i++) {
		struct json_object *frame = json_object_array_get_idx(stack, i);
		const char *object = member(frame, "object");

		text_printf(out, "    %s+0x%llx", member(frame, "function") ?: "?",
			    (u64)json_object_get_uint64(json_object_object_get(frame, "offset")));
		if (object)
			text_printf(out, "  %s", object);
		fputs(member(frame, "inferred") ? "  (inferred)\n" : "\n", out);
	}
}

static void print_task(struct json_object *task, FILE *out)
{
	if (member(task, "state")) {
		text_printf(out, "  the task is in state %s", member(task, "state"));
		fputc('\n', out);
	}
	print_stack(task, "kernel_stack", "kernel stack", out);
	print_stack(task, "user_stack", "user stack", out);
	if (member(task, "stack_note")) {
		text_printf(out, "  %s", member(task, "stack_note"));
		fputc('\n', out);
	}
}

void history_print_text(const struct history *history, const struct byte_fields *fields, FILE *out)
{
	const struct record *head = history_head(history), *record;
	const char *name = record_text(head, "name");
	u64 lost = record_integer(head, "lost");

	text_printf(out, "%s %s %s%s, pid %s (%s)", history_type(history), name,
		    record_is(head, "slow") ? "took " : "for ", format_ns(history_ns(history)).text,
		    record_text(head, "pid"), record_text(head, "comm"));
	if (record_find(head, "cpu"))
		text_printf(out, ", CPU %s", record_text(head, "cpu"));
	if (record_find(head, "file"))
		text_printf(out, ", %s:%s", record_text(head, "file"), record_text(head, "line"));
	fputc('\n', out);
	list_for_each(record, &history->records)
		print_record(history, record, fields, out);
	if (lost)
		fprintf(out, "  %llu record%s of this history found no room\n", lost, plural(lost));
	if (history->task)
		print_task(history->task, out);
	fputc('\n', out);
}

static void set_args(struct json_object *object, const char *key, const struct record *record)
{
	jsonl_set(object, key, record_json(record, RECORD_ARG));
	if (record_find(record, "cut"))
		jsonl_set_bool(object, "cut", true);
}

static void push_point(struct json_object *array, const struct record *record, const char *name_key,
		       const char *time_key)
{
	struct json_object *point = jsonl_push(array, jsonl_object());

	jsonl_set_text(point, "name", record_text(record, name_key));
	jsonl_set_integer(point, time_key, record_integer(record, time_key));
	set_args(point, "args", record);
}

void history_print_json(const struct history *history, FILE *out)
{
	const struct record *head = history_head(history), *record;
	struct json_object *object = jsonl_object(), *steps, *points = NULL;

	jsonl_set_text(object, "type", history_type(history));
	jsonl_set_text(object, "name", record_text(head, "name"));
	jsonl_set_integer(object, "duration_ns", history_ns(history));
	jsonl_set_integer(object, "pid", record_integer(head, "pid"));
	jsonl_set_text(object, "comm", record_text(head, "comm"));
	jsonl_set_text(object, "context", record_text(head, "context"));
	if (record_is(head, "last")) {
		points = jsonl_set(object, "points", jsonl_array());
	} else {
		/* As text, since readers that use doubles would round it. */
		jsonl_set_text(object, "id", record_text(head, "id"));
		jsonl_set_integer(object, "cpu", record_integer(head, "cpu"));
		site_set_json(object, head);
		jsonl_set_integer(object, "lost", record_integer(head, "lost"));
	}
	set_args(object, "args", head);
	steps = jsonl_set(object, "steps", jsonl_array());
	list_for_each(record, &history->records) {
		if (points)
			push_point(points, record, "point", "age_ns");
		else if (record_is(record, "step"))
			push_point(steps, record, "name", "ns");
		else if (record_is(record, "end"))
			set_args(object, "end_args", record);
	}
	if (history->task)
		jsonl_merge(object, history->task);
	jsonl_print(object, out);
}
