// SPDX-License-Identifier: GPL-2.0
/* Records as text, in the marker's own words: here, and as a print_fmt for trace-cmd and perf. */
#include <linux/ctype.h>
#include <linux/slab.h>

#include "event.h"

#define INTERVAL_TEXT	"duration_ns=%llu interval_id=0x%llx start_pid=%d start_comm="
#define START_CPU_TEXT	" start_cpu=%u"
#define POINT_TEXT	"interval_id=0x%llx"
#define STEP_TEXT	" step_ns=%llu"

#define MAX_WIDTH	64
#define MAX_SPEC	sizeof("%-+ #064.64hhd")

/* A string that is first measured, with no room, and then written. */
struct text {
	char *buf;
	size_t size;
	size_t len;
};

/* Write an integer's conversion, with those of its flags that are in @flags and no ``*``. */
static void integer_spec(char *spec, const struct marker_format *format,
			 const struct marker_field *field, const char *flags)
{
	static const char *const lengths[] = { "hh", "h", "", "ll" };
	const char *written = format->text + field->spec + 1;

	if (field->conversion == 'p') {
		strscpy(spec, "%016llx", MAX_SPEC);
		return;
	}
	*spec++ = '%';
	for (; *flags; flags++)
		if (memchr(written, *flags, strspn(written, "-+ #0")))
			*spec++ = *flags;
	if (field->width > 0)
		spec += sprintf(spec, "%d", min_t(int, field->width, MAX_WIDTH));
	if (field->precision >= 0)
		spec += sprintf(spec, ".%d", min_t(int, field->precision, MAX_WIDTH));
	sprintf(spec, "%s%c", lengths[ilog2(field->size)], field->conversion);
}

/* Return: the literal text before field @i of @format, or after the last, and in @end its end. */
static const char *literal(const struct marker_format *format, int i, const char **end)
{
	const struct marker_field *field = format->fields + i;

	*end = format->text + (i < format->nr_fields ? field->spec : strlen(format->text));
	return format->text + (i ? field[-1].spec + field[-1].spec_len : 0);
}

static bool is_control(char c)
{
	return isascii(c) && iscntrl(c);
}

static const char *separator(const struct marker_event *event, enum operand_source source)
{
	if (event->point->kind == MARKER_EVENT || !*event->parts[source].format->text)
		return "";
	return event->start && source == OPERAND_OWN ? " -> " : ": ";
}

/* A record stays on one line, whatever its text holds. */
static void print_text(struct trace_seq *s, const char *text, size_t len)
{
	for (; len--; text++) {
		if (is_control(*text))
			trace_seq_printf(s, "\\x%02x", *text);
		else
			trace_seq_putc(s, *text);
	}
}

static void print_data(struct trace_seq *s, const struct marker_field *field, const void *record,
		       const struct event_data *data)
{
	const u8 *bytes = record + (data->location & U16_MAX);
	u32 len = data->location >> 16, i;

	if (field->type == MARKER_TEXT) {
		print_text(s, bytes, len - 1);
		return;
	}
	for (i = 0; i < len; i++)
		trace_seq_printf(s, "%s%02x", i ? " " : "", bytes[i]);
	if (data->truncated)
		trace_seq_puts(s, "...");
}

static void print_field(struct trace_iterator *iter, const struct event_part *part, int i)
{
	const struct marker_field *field = &part->format->fields[i];
	const void *at = (const void *)iter->ent + part->offsets[i];
	struct trace_seq *s = &iter->seq;
	char spec[MAX_SPEC];

	if (marker_field_is_copied(field)) {
		print_data(s, field, iter->ent, at);
	} else if (field->type == MARKER_POINTER) {
		/* This heeds the hash-ptr option. */
		trace_event_printf(iter, "%p", *(void *const *)at);
	} else if (field->conversion == 'c') {
		print_text(s, at, 1);
	} else {
		integer_spec(spec, part->format, field, "-+ #0");
		if (field->size == sizeof(u64))
			trace_seq_printf(s, spec, *(const u64 *)at);
		else
			trace_seq_printf(s, spec, field->size == sizeof(u32) ? *(const u32 *)at :
					 field->size == sizeof(u16) ? *(const u16 *)at : *(const u8 *)at);
	}
}

static void print_part(struct trace_iterator *iter, const struct event_part *part)
{
	const char *c, *end;
	int i;

	for (i = 0; i <= part->nr_fields; i++) {
		for (c = literal(part->format, i, &end); c < end; c += 1 + (*c == '%'))
			trace_seq_putc(&iter->seq, is_control(*c) ? ' ' : *c);
		if (i < part->nr_fields)
			print_field(iter, part, i);
	}
}

static void print_head(struct trace_seq *s, enum marker_kind kind, const void *record)
{
	const struct interval_head *interval = record;
	const struct point_head *point = record;

	if (kind == MARKER_END) {
		trace_seq_printf(s, INTERVAL_TEXT, interval->duration_ns, interval->interval_id,
				 interval->start_pid);
		print_text(s, interval->start_comm, strnlen(interval->start_comm, TASK_COMM_LEN));
		trace_seq_printf(s, START_CPU_TEXT, interval->start_cpu);
	} else if (kind != MARKER_EVENT) {
		trace_seq_printf(s, POINT_TEXT, point->interval_id);
	}
	if (kind == MARKER_STEP)
		trace_seq_printf(s, STEP_TEXT, point->step_ns);
}

static enum print_line_t print_record(struct trace_iterator *iter, int flags,
				      struct trace_event *type)
{
	const struct marker_event *event = container_of(type, struct marker_event, call.event);
	enum print_line_t result = trace_raw_output_prep(iter, type);
	enum operand_source source;

	if (result != TRACE_TYPE_HANDLED)
		return result;
	print_head(&iter->seq, event->point->kind, iter->ent);
	for_each_part(source, event) {
		trace_seq_puts(&iter->seq, separator(event, source));
		print_part(iter, &event->parts[source]);
	}
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}

struct trace_event_functions marker_event_printer = { .trace = print_record };

static __printf(2, 3) void put(struct text *text, const char *format, ...)
{
	size_t at = min(text->len, text->size);
	va_list args;

	va_start(args, format);
	text->len += vsnprintf(text->buf + at, text->size - at, format, args);
	va_end(args);
}

static void put_conversion(struct text *text, const struct marker_format *format,
			   const struct marker_field *field)
{
	char spec[MAX_SPEC];

	if (field->type == MARKER_TEXT) {
		put(text, "%%s");
	} else if (field->type == MARKER_BYTES) {
		put(text, "%%s%%s");
	} else if (field->type == MARKER_POINTER) {
		put(text, "%%p");
	} else {
		/* libtraceevent knows no other flags, nor %c, but takes a u8 for a string. */
		integer_spec(spec, format, field, "-#0");
		put(text, "%s", field->conversion == 'c' ? "%.1s" : spec);
	}
}

static void put_format(struct text *text, const struct marker_format *format)
{
	const char *c, *end;
	int i;

	for (i = 0; i <= format->nr_fields; i++) {
		for (c = literal(format, i, &end); c < end; c++)
			put(text, "%s%c", strchr("\"\\", *c) ? "\\" : "", is_control(*c) ? ' ' : *c);
		if (i < format->nr_fields)
			put_conversion(text, format, &format->fields[i]);
	}
}

static void put_arguments(struct text *text, const struct event_part *part)
{
	int i;

	for (i = 0; i < part->nr_fields; i++) {
		const struct trace_event_fields *described = part->described[i];
		enum marker_type type = part->format->fields[i].type;

		if (type == MARKER_TEXT)
			put(text, ", __get_str(%s)", described->name);
		else if (type == MARKER_BYTES)
			put(text, ", __print_hex(__get_dynamic_array(%s), __get_dynamic_array_len(%s)), REC->%s ? \"...\" : \"\"",
			    described->name, described->name, described[1].name);
		else
			put(text, ", REC->%s", described->name);
	}
}

static void put_print_fmt(struct text *text, const struct marker_event *event)
{
	static const struct {
		const char *format, *arguments;
	} heads[] = {
		[MARKER_EVENT] = { "", "" },
		[MARKER_START] = { POINT_TEXT, ", REC->interval_id" },
		[MARKER_STEP] = { POINT_TEXT STEP_TEXT, ", REC->interval_id, REC->step_ns" },
		[MARKER_END] = {
			INTERVAL_TEXT "%s" START_CPU_TEXT,
			", REC->duration_ns, REC->interval_id, REC->start_pid, REC->start_comm, REC->start_cpu"
		},
	};
	enum operand_source source;

	put(text, "\"%s", heads[event->point->kind].format);
	for_each_part(source, event) {
		put(text, "%s", separator(event, source));
		put_format(text, event->parts[source].format);
	}
	put(text, "\"%s", heads[event->point->kind].arguments);
	for_each_part(source, event)
		put_arguments(text, &event->parts[source]);
}

/* Return: a string to free, or NULL without memory. */
char *marker_event_print_fmt(const struct marker_event *event)
{
	struct text text = {};

	put_print_fmt(&text, event);
	text = (struct text){ kmalloc(text.len + 1, GFP_KERNEL), text.len + 1 };
	if (text.buf)
		put_print_fmt(&text, event);
	return text.buf;
}
