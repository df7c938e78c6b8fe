// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <event-parse.h>
#include <string.h>
#include <sys/param.h>

#include "event.h"
#include "util/jsonl.h"
#include "util/text.h"
#include "util/units.h"

/* Of common_flags, as in include/linux/trace_events.h. */
#define TRACE_FLAG_HARDIRQ	0x08
#define TRACE_FLAG_SOFTIRQ	0x10
#define TRACE_FLAG_NMI		0x40

#define NR_EVENT_TYPES		(1 << 16)
#define TASK_COMM_LEN		16

const char *const event_kind_names[] = {
	[KIND_EVENT] = "event",
	[KIND_INTERVAL] = "interval",
	[KIND_START] = "start",
	[KIND_STEP] = "step",
	[KIND_PRINT] = "print",
	[KIND_KERNEL] = "kernel",
};

const char *const context_names[NR_CONTEXTS] = { "task", "softirq", "hardirq", "nmi" };

/* The fields that are not arguments. */
enum head {
	INTERVAL_ID, STEP_NS, DURATION_NS, START_PID, START_COMM, START_CPU, START_CONTEXT, KEYED,
	START_CLOCK, PRINT_IP, PRINT_BUF, NR_HEADS
};

static const struct {
	const char *name;
	unsigned int kinds;
} heads[NR_HEADS] = {
	[INTERVAL_ID] = { "interval_id", 1 << KIND_INTERVAL | 1 << KIND_START | 1 << KIND_STEP },
	[STEP_NS] = { "step_ns", 1 << KIND_STEP },
	[DURATION_NS] = { "duration_ns", 1 << KIND_INTERVAL },
	[START_PID] = { "start_pid", 1 << KIND_INTERVAL },
	[START_COMM] = { "start_comm", 1 << KIND_INTERVAL },
	[START_CPU] = { "start_cpu", 1 << KIND_INTERVAL },
	[START_CONTEXT] = { "start_context", 1 << KIND_INTERVAL },
	[KEYED] = { "keyed", 1 << KIND_INTERVAL },
	[START_CLOCK] = { "start_clock", 1 << KIND_INTERVAL },
	[PRINT_IP] = { "ip", 1 << KIND_PRINT },
	[PRINT_BUF] = { "buf", 1 << KIND_PRINT },
};

/* What is worked out once for each format. */
struct layout {
	struct tep_event *format;
	enum event_kind kind;
	char *name;
	struct tep_format_field *head[NR_HEADS];
	struct list args;
	struct json_object *scratch[2];
};

struct decoder {
	struct tep_handle *tep;
	struct trace_seq text;
	char start_comm[TASK_COMM_LEN + 1];
	struct layout *layouts[NR_EVENT_TYPES];
};

struct bytes {
	const char *at;		/* NULL if they lie outside the record */
	size_t size;
};

struct decoder *decoder_new(struct tep_handle *tep)
{
	struct decoder *decoder = xzalloc(sizeof(*decoder));

	decoder->tep = tep;
	trace_seq_init(&decoder->text);
	return decoder;
}

void decoder_free(struct decoder *decoder)
{
	for (size_t i = 0; i < NR_EVENT_TYPES; i++) {
		if (!decoder->layouts[i])
			continue;
		list_clear(&decoder->layouts[i]->args, NULL);
		json_object_put(decoder->layouts[i]->scratch[false]);
		json_object_put(decoder->layouts[i]->scratch[true]);
		free(decoder->layouts[i]->name);
		free(decoder->layouts[i]);
	}
	trace_seq_destroy(&decoder->text);
	free(decoder);
}

/* A marker cannot have a field of its own called interval_id. */
static enum event_kind kind_of(struct tep_event *format, const char *name)
{
	const char *suffix = strrchr(name, '_');

	if (!strcmp(format->system, "marker"))
		return tep_find_field(format, "interval_id") ? KIND_INTERVAL : KIND_EVENT;
	if (!strcmp(format->system, "marker_point"))
		return suffix && !strcmp(suffix, "_start") ? KIND_START : KIND_STEP;
	return strcmp(format->system, "ftrace") || strcmp(name, "print") ? KIND_KERNEL : KIND_PRINT;
}

/* Later formats of a marker are the events NAME__2, NAME__3 and so on. */
static void drop_format_number(char *name)
{
	char *last = strrchr(name, '_');

	if (last && last > name + 1 && last[-1] == '_' && isdigit((unsigned char)last[1]) &&
	    strtol(last + 1, NULL, 10) >= 2 && !last[1 + strspn(last + 1, "0123456789")])
		last[-1] = '\0';
}

static bool is_head(const struct layout *layout, const struct tep_format_field *field)
{
	for (size_t i = 0; i < NR_HEADS; i++)
		if (layout->head[i] == field)
			return true;
	return false;
}

static struct layout *layout_new(struct tep_event *format)
{
	struct layout *layout = xzalloc(sizeof(*layout));

	layout->format = format;
	layout->name = xstrdup(format->name);
	drop_format_number(layout->name);
	layout->kind = kind_of(format, layout->name);
	for (size_t i = 0; i < NR_HEADS; i++) {
		if (!(heads[i].kinds & 1 << layout->kind))
			continue;
		layout->head[i] = tep_find_field(format, heads[i].name);
		/* Early recordings have no start_clock; one that lacks more is not kmark's. */
		if (!layout->head[i] && i != START_CLOCK) {
			layout->kind = KIND_KERNEL;
			memset(layout->head, 0, sizeof(layout->head));
		}
	}
	if (layout->kind == KIND_KERNEL || layout->kind == KIND_PRINT) {
		free(layout->name);
		layout->name = xasprintf("%s:%s", format->system, format->name);
	}
	for (struct tep_format_field *field = format->format.fields; field; field = field->next)
		if (!is_head(layout, field))
			list_add(&layout->args, field);
	return layout;
}

static struct bytes bytes_within(const struct tep_record *record, size_t offset, size_t size)
{
	size_t limit = record->size;

	if (offset > limit || size > limit - offset)
		return (struct bytes){};
	return (struct bytes){ (char *)record->data + offset, size };
}

static struct bytes field_bytes(const struct event *event, const struct tep_format_field *field)
{
	const struct tep_record *record = event->record;
	/* A field with no size takes the rest of the record. */
	struct bytes bytes = bytes_within(record, field->offset, field->size ?: record->size - field->offset);
	size_t location, base;

	if (!bytes.at || !(field->flags & TEP_FIELD_IS_DYNAMIC))
		return bytes;
	location = tep_read_number(event->decoder->tep, bytes.at, field->size);
	base = field->flags & TEP_FIELD_IS_RELATIVE ? field->offset + field->size : 0;
	return bytes_within(record, base + (location & 0xffff), location >> 16);
}

static s128 field_number(const struct event *event, const struct tep_format_field *field)
{
	struct bytes bytes = field_bytes(event, field);
	s128 value = tep_read_number(event->decoder->tep, bytes.at, bytes.size);

	if (field->flags & TEP_FIELD_IS_SIGNED && bytes.size && bytes.size <= sizeof(u64) &&
	    value >> (8 * bytes.size - 1))
		value -= (s128)1 << 8 * bytes.size;
	return value;
}

static s128 head_number(const struct event *event, enum head head)
{
	return event->layout->head[head] ? field_number(event, event->layout->head[head]) : 0;
}

static enum context context_of(int flags)
{
	if (flags & TRACE_FLAG_NMI)
		return IN_NMI;
	if (flags & TRACE_FLAG_HARDIRQ)
		return IN_HARDIRQ;
	return flags & TRACE_FLAG_SOFTIRQ ? IN_SOFTIRQ : IN_TASK;
}

static bool decode_interval(struct event *event)
{
	struct bytes comm = field_bytes(event, event->layout->head[START_COMM]);
	u64 context = head_number(event, START_CONTEXT);

	if (comm.at)
		memcpy(event->decoder->start_comm, comm.at, MIN(comm.size, TASK_COMM_LEN));
	event->duration_ns = head_number(event, DURATION_NS);
	event->start_clock = head_number(event, START_CLOCK);
	event->keyed = head_number(event, KEYED);
	event->starter = (struct place){
		.pid = head_number(event, START_PID),
		.cpu = head_number(event, START_CPU),
		.context = context,
		.comm = event->decoder->start_comm,
	};
	return context < NR_CONTEXTS;
}

/* Other kernel events may be shorter than their formats, as a stack trace is. */
static bool fits_format(const struct event *event)
{
	const struct tep_format_field *field = event->layout->format->format.fields;

	for (; field && event->kind != KIND_KERNEL; field = field->next)
		if (!field_bytes(event, field).at)
			return false;
	return true;
}

bool event_decode(struct event *event, struct decoder *decoder, struct tep_record *record)
{
	struct tep_handle *tep = decoder->tep;
	unsigned int type = tep_data_type(tep, record);
	int pid = tep_data_pid(tep, record);

	if (type >= NR_EVENT_TYPES)
		return false;
	if (!decoder->layouts[type]) {
		struct tep_event *format = tep_find_event(tep, type);

		if (!format)
			return false;
		decoder->layouts[type] = layout_new(format);
	}
	*event = (struct event){
		.kind = decoder->layouts[type]->kind,
		.name = decoder->layouts[type]->name,
		.time_ns = record->ts,
		.place = { pid, record->cpu, context_of(tep_data_flags(tep, record)),
			   tep_data_comm_from_pid(tep, pid) },
		.lost_before = record->missed_events,
		.decoder = decoder,
		.layout = decoder->layouts[type],
		.record = record,
	};
	if (!fits_format(event))
		return false;
	event->interval_id = head_number(event, INTERVAL_ID);
	event->step_ns = head_number(event, STEP_NS);
	return event->kind != KIND_INTERVAL || decode_interval(event);
}

static void set_field(struct json_object *args, const struct event *event,
		      const struct tep_format_field *field)
{
	char *key __autofree = text_is_plain(field->name) ? NULL : text_utf8(field->name);
	char *text __autofree = NULL;
	struct bytes bytes = field_bytes(event, field);

	if (!bytes.at) {
		text = NULL;
	} else if (field->flags & TEP_FIELD_IS_STRING && strstr(field->type, "char") &&
		   !strstr(field->type, "unsigned")) {
		text = xstrndup(bytes.at, bytes.size);
	} else if (field->flags & TEP_FIELD_IS_ARRAY || bytes.size > sizeof(u64)) {
		text = xzalloc(2 * bytes.size + 1);
		for (size_t i = 0; i < bytes.size; i++)
			sprintf(text + 2 * i, "%02x", (unsigned char)bytes.at[i]);
	} else if (field->flags & TEP_FIELD_IS_POINTER) {
		text = xstrdup(format_hex(field_number(event, field)).text);
	} else {
		jsonl_set_integer(args, key ?: field->name, field_number(event, field));
		return;
	}
	jsonl_set_text(args, key ?: field->name, text);
}

void event_set_args(struct json_object *args, const struct event *event)
{
	const struct tep_format_field *field;

	if (event->kind == KIND_PRINT)
		jsonl_set_text(args, "text", event_text(event));
	list_for_each(field, &event->layout->args)
		set_field(args, event, field);
}

struct json_object *event_scratch(const struct event *event)
{
	struct json_object **object = &event->layout->scratch[event_ended_away(event)];

	if (!*object)
		*object = jsonl_object();
	return *object;
}

/* The text of an interval or a point is its head, then ": " or " -> ", then the marker's own words. */
static const char *skip_head(const struct event *event, const char *text)
{
	const char *comm = event->kind == KIND_INTERVAL ? strstr(text, "start_comm=") : NULL;

	if (comm)
		text = comm + strnlen(comm, strlen("start_comm=") + strlen(event->starter.comm));
	text += strcspn(text, ":-");
	return text + (text[0] == ':' && text[1] == ' ' ? 2 : 0);
}

const char *event_text(const struct event *event)
{
	struct trace_seq *text = &event->decoder->text;

	trace_seq_reset(text);
	if (event->kind == KIND_PRINT) {
		struct bytes line = field_bytes(event, event->layout->head[PRINT_BUF]);

		trace_seq_printf(text, "%.*s", (int)line.size, line.at);
	} else {
		tep_print_event(event->decoder->tep, text, event->record, "%s", TEP_PRINT_INFO);
	}
	if (event->kind == KIND_PRINT || event->kind == KIND_KERNEL)
		while (text->len && strchr("\r\n", text->buffer[text->len - 1]))
			text->len--;
	/* A %c of 0 must not hide what follows. */
	for (char *nul = text->buffer; (nul = memchr(nul, 0, text->buffer + text->len - nul));)
		*nul = ' ';
	trace_seq_terminate(text);
	return event->layout->head[INTERVAL_ID] ? skip_head(event, text->buffer) : text->buffer;
}

bool event_ended_away(const struct event *event)
{
	const struct place *start = &event->starter, *end = &event->place;

	if (event->kind != KIND_INTERVAL)
		return false;
	if (start->context != end->context)
		return true;
	if (start->context == IN_TASK && (start->pid || end->pid))
		return start->pid != end->pid;
	return start->cpu != end->cpu;
}

u64 event_start_ns(const struct event *event)
{
	return event->time_ns - MIN(event->duration_ns, event->time_ns);
}
