// SPDX-License-Identifier: GPL-2.0
/* Give an event's fields their names, types and places. */
#include <linux/slab.h>

#include "event.h"

/* An interval's head, two formats of bytes with their flags, and an empty one to end. */
#define MAX_FIELDS	(8 + 2 * 2 * MARKER_MAX_ARGS + 1)
#define MAX_NAME	(sizeof("end__99_truncated_99") + MARKER_LABEL_MAX)

struct builder {
	struct trace_event_fields *fields;
	int nr;
	u32 offset;
	u32 last_offset;
	int err;
};

/* The common fields, what marks an interval for readers, and words that break bpftrace's C. */
static const char *const reserved[] = {
	"common_type", "common_flags", "common_preempt_count", "common_pid", "interval_id",
	"asm", "auto", "break", "case", "char", "const", "continue", "default", "do", "double",
	"else", "enum", "extern", "float", "for", "goto", "if", "inline", "int", "long", "register",
	"restrict", "return", "short", "signed", "sizeof", "static", "struct", "switch", "typedef",
	"typeof", "union", "unsigned", "void", "volatile", "while",
};

static bool has_field(const struct builder *b, const char *name)
{
	int i;

	for (i = 0; i < b->nr; i++)
		if (!strcmp(b->fields[i].name, name))
			return true;
	return false;
}

/* The kernel places it by the same rule, in event_define_fields(). */
static void add(struct builder *b, const char *type, const char *name, int size, int len)
{
	struct trace_event_fields field = {
		.type = type,
		.name = kstrdup(name, GFP_KERNEL),
		.size = size,
		.align = len ? 1 : size,
		.is_signed = type[0] == 's' || !strcmp(type, "pid_t"),
		.filter_type = FILTER_OTHER,
		.len = len,
	};

	if (!field.name) {
		b->err = -ENOMEM;
		return;
	}
	memcpy(&b->fields[b->nr++], &field, sizeof(field));
	b->last_offset = ALIGN(b->offset, field.align);
	b->offset = b->last_offset + size;
}

static void add_head(struct builder *b, enum marker_kind kind)
{
	if (kind == MARKER_END)
		add(b, "u64", "duration_ns", sizeof(u64), 0);
	if (kind != MARKER_EVENT)
		add(b, "u64", "interval_id", sizeof(u64), 0);
	if (kind == MARKER_STEP)
		add(b, "u64", "step_ns", sizeof(u64), 0);
	if (kind != MARKER_END)
		return;
	add(b, "u64", "start_clock", sizeof(u64), 0);
	add(b, "pid_t", "start_pid", sizeof(pid_t), 0);
	add(b, "char[16]", "start_comm", TASK_COMM_LEN, TASK_COMM_LEN);
	add(b, "u16", "start_cpu", sizeof(u16), 0);
	add(b, "u8", "start_context", sizeof(u8), 0);
	add(b, "u8", "keyed", sizeof(u8), 0);
}

static bool is_label(const struct marker_event *event, const char *name)
{
	return marker_find_field(&event->point->format, name) ||
	       (event->start && marker_find_field(&event->start->format, name));
}

/* Add _2, _3 and so on to a name that is taken. One that we make up also avoids all labels. */
static void make_distinct(const struct builder *b, const struct marker_event *event, char *name,
			  bool made_up)
{
	size_t len = strlen(name);
	int i;

	for (i = 2; has_field(b, name) || match_string(reserved, ARRAY_SIZE(reserved), name) >= 0 ||
		    ((made_up || i > 2) && is_label(event, name)); i++)
		snprintf(name + len, MAX_NAME - len, "_%d", i);
}

static void add_value(struct builder *b, const struct marker_field *field, const char *name)
{
	static const char *const integers[][4] = {
		{ "u8", "u16", "u32", "u64" },
		{ "s8", "s16", "s32", "s64" },
	};

	if (field->type == MARKER_TEXT)
		add(b, "__data_loc char[]", name, sizeof(u32), 0);
	else if (field->type == MARKER_BYTES)
		add(b, "__data_loc u8[]", name, sizeof(u32), 0);
	else if (field->type == MARKER_POINTER)
		add(b, "void *", name, sizeof(void *), 0);
	else
		add(b, integers[field->type == MARKER_SIGNED][ilog2(field->size)], name, field->size, 0);
}

static void add_part(struct builder *b, struct marker_event *event, enum operand_source source,
		     const struct marker_format *format)
{
	struct event_part *part = &event->parts[source];
	const struct marker_field *field;
	char name[MAX_NAME];

	part->format = format;
	marker_for_each_field(field, format) {
		bool hidden = source == OPERAND_OWN && event->start &&
			      marker_find_field(&event->start->format, field->name);

		snprintf(name, sizeof(name), "%s%s", hidden ? "end_" : "", field->name);
		make_distinct(b, event, name, hidden);
		part->described[part->nr_fields] = &b->fields[b->nr];
		add_value(b, field, name);
		part->offsets[part->nr_fields++] = b->last_offset;
		if (field->type != MARKER_BYTES)
			continue;
		strlcat(name, "_truncated", sizeof(name));
		make_distinct(b, event, name, true);
		add(b, "u8", name, sizeof(u8), 0);
	}
}

/* Fill in the size, the parts and the class's fields. After an error, still free them. */
int marker_event_lay_out(struct marker_event *event)
{
	struct builder b = { .offset = sizeof(struct trace_entry) };
	u32 head;

	BUILD_BUG_ON(TASK_COMM_LEN != 16);
	b.fields = kcalloc(MAX_FIELDS, sizeof(*b.fields), GFP_KERNEL);
	if (!b.fields)
		return -ENOMEM;
	event->class.fields_array = b.fields;
	add_head(&b, event->point->kind);
	head = b.offset;
	if (event->start)
		add_part(&b, event, OPERAND_START, &event->start->format);
	add_part(&b, event, OPERAND_OWN, &event->point->format);
	/* Every number is stored as eight bytes, and the next field overwrites the excess. */
	event->size = b.offset == head ? head : b.last_offset + sizeof(u64);
	return b.err;
}

void marker_event_free_layout(struct marker_event *event)
{
	const struct trace_event_fields *field;

	for (field = event->class.fields_array; field && field->type; field++)
		kfree(field->name);
	kfree(event->class.fields_array);
}
