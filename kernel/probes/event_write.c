// SPDX-License-Identifier: GPL-2.0
/* Write a record when a marker fires: to an ftrace instance, or to perf and BPF. */
#include <linux/perf_event.h>

#include "../solo.h"
#include "event.h"

struct __packed unaligned_word {
	u64 value;
};

/* Fields are stored in order, so what spills over is overwritten or is padding. */
static __always_inline void put_number(void *at, u64 value, unsigned int size)
{
	if (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		value <<= 64 - 8 * size;
	((struct unaligned_word *)at)->value = value;
}

static __always_inline void put_interval_head(struct interval_head *head,
					      const struct marker_event *event,
					      const struct marker_interval *interval, u64 ns)
{
	const struct marker_starter *starter = &interval->starter;
	enum marker_context context = marker_starter_context(starter);

	if (likely(context == MARKER_IN_TASK)) {
		head->start_pid = starter->pid;
		memcpy(head->start_comm, starter->comm, TASK_COMM_LEN);
	} else {
		head->start_pid = 0;
		strscpy_pad(head->start_comm, marker_starter_comm(starter), TASK_COMM_LEN);
	}
	head->start_context = context;
	head->start_cpu = marker_interval_cpu(interval);
	head->interval_id = interval->id;
	head->duration_ns = ns;
	head->start_clock = interval->began;
	head->keyed = event->keyed;
}

static void put_head(void *record, const struct marker_event *event, const struct sample *sample)
{
	enum marker_kind kind = event->point->kind;
	struct point_head *head = record;

	if (kind == MARKER_END)
		put_interval_head(record, event, sample->interval, sample->ns);
	else if (kind != MARKER_EVENT)
		head->interval_id = sample->interval->id;
	if (kind == MARKER_STEP)
		head->step_ns = sample->ns;
}

/* What printk shows for %p; 0 while it has no key yet. ptr_to_hashval() is not exported. */
static noinline u64 hash_pointer(u64 pointer)
{
	char digits[2 * sizeof(pointer) + 1];
	u64 hash;

	snprintf(digits, sizeof(digits), "%p", (void *)pointer);
	return kstrtou64(digits, 16, &hash) ? 0 : hash;
}

static u32 data_len(const struct marker_field *field, const u64 *args)
{
	return marker_copy_of(field, args)->len + (field->type == MARKER_TEXT);
}

static u32 record_size(const struct marker_event *event, const struct sample *sample)
{
	const struct marker_field *field;
	enum operand_source source;
	u32 size = event->size;

	for_each_part(source, event)
		if (event->parts[source].format->copied)
			marker_for_each_field(field, event->parts[source].format)
				if (marker_field_is_copied(field))
					size += data_len(field, sample_args(sample, source));
	return size;
}

/* Return: the record's size so far, which was @used. */
static u32 put_data(void *record, u32 offset, u32 used, const struct marker_field *field,
		    const u64 *args)
{
	const struct marker_copy *copy = marker_copy_of(field, args);
	struct event_data *data = record + offset;
	u32 len = data_len(field, args);

	put_number(data, len << 16 | used, sizeof(data->location));
	if (field->type == MARKER_BYTES)
		put_number(&data->truncated, copy->truncated || copy->unreadable, sizeof(u8));
	memcpy(record + used, marker_data(field, args), len);
	return used + len;
}

static void put_record(void *record, const struct event_writer *writer, const struct sample *sample)
{
	const struct marker_event *event = writer->event;
	enum operand_source source;
	u32 used = event->size;

	put_head(record, event, sample);
	for_each_part(source, event) {
		const struct event_part *part = &event->parts[source];
		const u64 *args = sample_args(sample, source);
		const u32 *offset = part->offsets;
		const struct marker_field *field;

		marker_for_each_field(field, part->format) {
			u64 value = args[field->arg];

			if (marker_field_is_copied(field)) {
				used = put_data(record, *offset++, used, field, args);
				continue;
			}
			if (field->type == MARKER_POINTER && writer->hashes_pointers)
				value = hash_pointer(value);
			put_number(record + *offset++, value, field->size);
		}
	}
}

/* Return: the writer's file, unless nothing is to be written to it. */
static __always_inline struct trace_event_file *file_to_write(const struct event_writer *writer)
{
	/* Pairs with the release in event_session.c, which sets the event first. */
	struct trace_event_file *file = smp_load_acquire(&writer->file);

	return likely(file) && likely(!trace_trigger_soft_disabled(file)) ? file : NULL;
}

static noinline __cold void count_refusal(const struct event_writer *writer)
{
	this_cpu_inc(writer->counts->refused);
}

static __always_inline void count_finished(const struct event_writer *writer)
{
	this_cpu_inc(writer->counts->finished);
}

static __always_inline void to_ftrace(const struct event_writer *writer, const struct sample *sample)
{
	struct trace_event_buffer buffer;
	struct trace_event_file *file;
	void *record;

	if (!filter_accepts(writer->where, sample, false)) {
		this_cpu_inc(writer->counts->filtered);
		return;
	}
	file = file_to_write(writer);
	if (!file)
		return;
	record = trace_event_buffer_reserve(&buffer, file, record_size(writer->event, sample));
	if (!record)
		return count_refusal(writer);
	put_record(record, writer, sample);
	trace_event_buffer_commit(&buffer);
}

static __always_inline void to_perf(const struct event_writer *writer, const struct sample *sample)
{
	struct trace_event_call *call = &writer->event->call;
	struct hlist_head *counters = this_cpu_ptr(call->perf_events);
	struct pt_regs *regs;
	int size, context;
	void *record;

	if (!bpf_prog_array_valid(call) && hlist_empty(counters))
		return;
	/* perf puts a u32 before the record, and the two must fill whole words. */
	size = ALIGN(record_size(writer->event, sample) + sizeof(u32), sizeof(u64)) - sizeof(u32);
	record = perf_trace_buf_alloc(size, &regs, &context);
	if (!record)
		return;
	perf_fetch_caller_regs(regs);
	put_record(record, writer, sample);
	perf_trace_run_bpf_submit(record, size, context, call, 1, regs, counters, NULL);
}

/* The three callbacks for one destination. */
#define DEFINE_WRITERS(name, write)								\
static notrace void name##_hit(const struct marker_hook *hook, const u64 *args)			\
{												\
	count_finished(hook->data);								\
	write(hook->data, &(struct sample){ args });						\
}												\
												\
static notrace void name##_timed(const struct marker_hook *hook,				\
				 const struct marker_interval *interval, const u64 *args, u64 ns) \
{												\
	write(hook->data, &(struct sample){ args, interval, ns });				\
}												\
												\
static notrace void name##_started(const struct marker_hook *hook,				\
				   const struct marker_interval *interval, const u64 *args)	\
{												\
	name##_timed(hook, interval, args, 0);							\
}

DEFINE_WRITERS(ftrace, to_ftrace)
DEFINE_WRITERS(perf, to_perf)

static notrace void ftrace_end(const struct marker_hook *hook, const struct marker_interval *interval,
			       const u64 *args, u64 ns)
{
	count_finished(hook->data);
	ftrace_timed(hook, interval, args, ns);
}

/* The usual case, where each argument is a number and there is no filter of ours. */

static __always_inline void put_plain(void *record, const struct event_part *part, const u64 *args,
				      unsigned int nr)
{
	unsigned int i;

#pragma GCC unroll 8
	for (i = 0; i < MARKER_MAX_ARGS && i < nr; i++)
		put_number(record + part->offsets[i], args[i], part->format->fields[i].size);
}

static __always_inline void write_plain(const struct event_writer *writer,
					const struct marker_interval *interval, const u64 *args,
					u64 ns, bool is_end, unsigned int nr)
{
	struct trace_event_buffer buffer __uninitialized;
	const struct marker_event *event;
	struct trace_event_file *file;
	void *record;

	count_finished(writer);
	file = file_to_write(writer);
	if (unlikely(!file))
		return;
	event = writer->event;
	record = trace_event_buffer_reserve(&buffer, file, event->size);
	if (unlikely(!record))
		return count_refusal(writer);
	if (is_end) {
		const struct event_part *start = &event->parts[OPERAND_START];

		put_interval_head(record, event, interval, ns);
		put_plain(record, start, interval->args, start->nr_fields);
		nr = event->parts[OPERAND_OWN].nr_fields;
	}
	put_plain(record, &event->parts[OPERAND_OWN], args, nr);
	trace_event_buffer_commit(&buffer);
}

static __always_inline void plain_end(const struct marker_hook *hook,
				      const struct marker_interval *interval, const u64 *args, u64 ns)
{
	write_plain(hook->data, interval, args, ns, true, 0);
}

DEFINE_INLINED_ENDS(plain_ends, plain_end);

#define PLAIN_HIT(nr)									\
static notrace void plain_hit_##nr(const struct marker_hook *hook, const u64 *args)	\
{											\
	write_plain(hook->data, NULL, args, 0, false, nr);				\
}

PLAIN_HIT(0)
PLAIN_HIT(1)
PLAIN_HIT(2)
PLAIN_HIT(3)
PLAIN_HIT(4)
PLAIN_HIT(5)
PLAIN_HIT(6)
PLAIN_HIT(7)
PLAIN_HIT(8)

static bool is_plain(const struct marker_format *format, const struct event_writer *writer)
{
	const struct marker_field *field;

	marker_for_each_field(field, format)
		if (field->type == MARKER_POINTER && writer->hashes_pointers)
			return false;
	return !format->copied && format->nr_args == format->nr_fields && writer->where == BOUND_ACCEPT;
}

static void set_callback(struct marker_hook *hook, struct event_writer *writer, marker_hit_fn *hit,
			 marker_start_fn *started, marker_timed_fn *timed)
{
	hook->data = writer;
	if (!hook->start)
		hook->hit = hit;
	else if (hook->point == hook->start)
		hook->started = started;
	else
		hook->timed = timed;
}

/* Make @hook write its point's event with @writer, which may get its event and file later. */
void marker_event_hook_ftrace(struct marker_hook *hook, struct event_writer *writer)
{
	static marker_hit_fn *const plain_hits[MARKER_MAX_ARGS + 1] = {
		plain_hit_0, plain_hit_1, plain_hit_2, plain_hit_3, plain_hit_4,
		plain_hit_5, plain_hit_6, plain_hit_7, plain_hit_8,
	};
	const struct marker_point *point = hook->point;
	bool plain = is_plain(&point->format, writer);
	marker_timed_fn *timed = ftrace_timed;

	if (point->kind == MARKER_END && plain && is_plain(&hook->start->format, writer)) {
		timed = plain_end;
		hook->quick_ends = plain_ends;
	} else if (point->kind == MARKER_END) {
		timed = ftrace_end;
	}
	set_callback(hook, writer, plain ? plain_hits[point->format.nr_fields] : ftrace_hit,
		     ftrace_started, timed);
}

void marker_event_hook_perf(struct marker_hook *hook, struct event_writer *writer)
{
	set_callback(hook, writer, perf_hit, perf_started, perf_timed);
}
