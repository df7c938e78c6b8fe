// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "history_print.h"
#include "proc/catalog.h"
#include "util/jsonl.h"
#include "util/text.h"
#include "util/units.h"

#define ARG		"arg."
#define BYTES_A_ROW	16
/* The width of the column of times. */
#define MARGIN		12

void byte_fields_learn(struct byte_fields *fields, const char *name)
{
	const struct marker *marker;
	const struct record *site;
	struct catalog catalog;

	if (map_get(&fields->by_name, name))
		return;
	catalog_load(&catalog);
	list_for_each(marker, &catalog.markers.values) {
		char *types;

		if (map_get(&fields->by_name, marker->name))
			continue;
		types = xstrdup(",");
		list_for_each(site, &marker->sites)
			append(&types, "%s,", record_text(site, "fields"));
		map_add(&fields->by_name, marker->name, types);
	}
	catalog_clear(&catalog);
	if (!map_get(&fields->by_name, name))
		map_add(&fields->by_name, name, xstrdup(""));
}

void byte_fields_clear(struct byte_fields *fields)
{
	map_clear(&fields->by_name, free);
}

static const char *arg_name(const struct field *field)
{
	return strncmp(field->key, ARG, strlen(ARG)) ? NULL : field->key + strlen(ARG);
}

/* Returns what follows the bytes of "de ad be ef". */
static const char *scan_bytes(const char *text, unsigned char *bytes, size_t *count)
{
	for (*count = 0; isxdigit((unsigned char)text[0]) && isxdigit((unsigned char)text[1]);) {
		bytes[(*count)++] = strtoul((char[]){ text[0], text[1], '\0' }, NULL, 16);
		text += text[2] == ' ' ? 3 : 2;
	}
	return text;
}

static void print_row(const unsigned char *bytes, size_t offset, size_t count, FILE *out)
{
	fprintf(out, "%*s  %04zx ", MARGIN + 2, "", offset);
	for (size_t i = 0; i < BYTES_A_ROW; i++) {
		fputs(i == BYTES_A_ROW / 2 ? "  " : " ", out);
		if (i < count)
			fprintf(out, "%02x", bytes[i]);
		else
			fputs("  ", out);
	}
	fputs("  |", out);
	for (size_t i = 0; i < count; i++)
		fputc(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.', out);
	fputs("|\n", out);
}

/* Returns false, having printed nothing, for a field of another type. */
static bool dump_bytes(const struct field *field, const char *types, FILE *out)
{
	unsigned char *bytes __autofree = xzalloc(strlen(field->value) + 1);
	char *type __autofree = xasprintf(",%s:bytes,", arg_name(field));
	size_t count;
	const char *rest = scan_bytes(field->value, bytes, &count);
	bool truncated = !strcmp(rest, "..."), unreadable = !strcmp(rest, "(efault)");

	if (!field->quoted || !strstr(types, type) || (*rest && !truncated && !unreadable))
		return false;
	fprintf(out, "%*s%s: %zu byte%s%s%s\n", MARGIN + 2, "", arg_name(field), count, plural(count),
		truncated ? ", and more that did not fit" : "",
		unreadable ? ", then unreadable memory (efault)" : "");
	for (size_t at = 0; at < count; at += BYTES_A_ROW)
		print_row(bytes + at, at, MIN(count - at, BYTES_A_ROW), out);
	return true;
}

static __printf(2, 3) void print_safely(FILE *out, const char *fmt, ...)
{
	char *text __autofree, *safe __autofree;
	va_list args;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	safe = text_safe(text);
	fputs(safe, out);
}

/* One line, and below it the fields that are bytes. */
static void print_point(const char *time, const char *label, const struct record *record,
			const char *types, FILE *out)
{
	char *dumps __autofree = NULL;
	size_t size;
	FILE *below = must(open_memstream(&dumps, &size));

	print_safely(out, "%*s  %s", MARGIN, time, label);
	for (size_t i = 0; i < record->nr_fields; i++) {
		const struct field *field = &record->fields[i];
		const char *quote = field->quoted ? "\"" : "";

		if (arg_name(field) && !dump_bytes(field, types, below))
			print_safely(out, " %s=%s%s%s", arg_name(field), quote, field->value, quote);
	}
	fclose(below);
	fprintf(out, "%s\n%s", record_find(record, "cut") ? " (its arguments did not fit)" : "",
		dumps);
}

static void print_record(const struct history *history, const struct record *record,
			 const char *types, FILE *out)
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
	print_point(time ?: "0", label, record, types, out);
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

		print_safely(out, "    %s+0x%llx", member(frame, "function") ?: "?",
			     (u64)json_object_get_uint64(json_object_object_get(frame, "offset")));
		if (object)
			print_safely(out, "  %s", object);
		fputs(member(frame, "inferred") ? "  (inferred)\n" : "\n", out);
	}
}

static void print_task(struct json_object *task, FILE *out)
{
	if (member(task, "state")) {
		print_safely(out, "  the task is in state %s", member(task, "state"));
		fputc('\n', out);
	}
	print_stack(task, "kernel_stack", "kernel stack", out);
	print_stack(task, "user_stack", "user stack", out);
	if (member(task, "stack_note")) {
		print_safely(out, "  %s", member(task, "stack_note"));
		fputc('\n', out);
	}
}

void history_print_text(const struct history *history, const struct byte_fields *fields, FILE *out)
{
	const struct record *head = history_head(history), *record;
	const char *name = record_text(head, "name");
	u64 lost = record_integer(head, "lost");

	print_safely(out, "%s %s %s%s, pid %s (%s)", history_type(history), name,
		     record_is(head, "slow") ? "took " : "for ", format_ns(history_ns(history)).text,
		     record_text(head, "pid"), record_text(head, "comm"));
	if (record_find(head, "cpu"))
		print_safely(out, ", CPU %s", record_text(head, "cpu"));
	if (record_find(head, "file"))
		print_safely(out, ", %s:%s", record_text(head, "file"), record_text(head, "line"));
	fputc('\n', out);
	list_for_each(record, &history->records)
		print_record(history, record, map_get(&fields->by_name, name) ?: "", out);
	if (lost)
		fprintf(out, "  %llu record%s of this history found no room\n", lost, plural(lost));
	if (history->task)
		print_task(history->task, out);
	fputc('\n', out);
}

static void set_args(struct json_object *object, const char *key, const struct record *record)
{
	jsonl_set(object, key, record_json(record, ARG));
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
	if (history->task) {
		json_object_object_foreach(history->task, key, value)
			jsonl_set(object, key, json_object_get(value));
	}
	jsonl_print(object, out);
}
