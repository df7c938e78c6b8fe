/* SPDX-License-Identifier: GPL-2.0 */
/* The trace events through which perf hands stacks to kmark. See Documentation/stacks.rst. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM marker_stacks

#if !defined(MARKER_STACKS_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define MARKER_STACKS_EVENTS_H

#include <linux/tracepoint.h>

#include "stacks.h"

DECLARE_EVENT_CLASS(marker_stack_class,
	TP_PROTO(const struct stack_hit *hit, const unsigned long *frames, unsigned int nr),
	TP_ARGS(hit, frames, nr),
	TP_STRUCT__entry(
		__field(u64, tag)
		__field(u64, slot)
		__field(u64, id)
		__field(u64, duration_ns)
		__field(u64, handler)
		__field(u64, own_ns)
		__field(u32, own_tid)
		__field(u32, context)
		__array(char, task, TASK_COMM_LEN)
		__dynamic_array(unsigned long, frames, nr)
		__dynamic_array(char, name, hit->name->size)
	),
	TP_fast_assign(
		__entry->tag = hit->name->tag;
		__entry->slot = (unsigned long)hit->open;
		__entry->id = hit->open ? hit->open->id : 0;
		__entry->duration_ns = hit->duration_ns;
		__entry->handler = hit->handler;
		__entry->own_ns = hit->own_ns;
		__entry->own_tid = hit->own_tid;
		__entry->context = marker_starter_context(hit->starter);
		memcpy(__entry->task, hit->starter->comm, TASK_COMM_LEN);
		memcpy(__get_dynamic_array(frames), frames, nr * sizeof(*frames));
		memcpy(__get_dynamic_array(name), hit->name->text, hit->name->size);
	),
	TP_printk("tag=%llu name=%s id=%llu", __entry->tag, __get_str(name), __entry->id)
);

/* The current task is to blame, and perf adds its user stack. */
DEFINE_EVENT(marker_stack_class, marker_stack,
	TP_PROTO(const struct stack_hit *hit, const unsigned long *frames, unsigned int nr),
	TP_ARGS(hit, frames, nr)
);

/* It is a bystander. */
DEFINE_EVENT(marker_stack_class, marker_stack_bare,
	TP_PROTO(const struct stack_hit *hit, const unsigned long *frames, unsigned int nr),
	TP_ARGS(hit, frames, nr)
);

TRACE_EVENT(marker_stack_verdict,
	TP_PROTO(u64 tag, const struct marker_interval *interval, u64 duration_ns, bool wanted),
	TP_ARGS(tag, interval, duration_ns, wanted),
	TP_STRUCT__entry(
		__field(u64, tag)
		__field(u64, slot)
		__field(u64, id)
		__field(u64, duration_ns)
		__field(u8, wanted)
	),
	TP_fast_assign(
		__entry->tag = tag;
		__entry->slot = (unsigned long)interval;
		__entry->id = interval->id;
		__entry->duration_ns = duration_ns;
		__entry->wanted = wanted;
	),
	TP_printk("tag=%llu id=%llu wanted=%u", __entry->tag, __entry->id, __entry->wanted)
);

TRACE_EVENT(marker_stack_symbol,
	TP_PROTO(u64 tag, unsigned long address, const char *name, size_t size),
	TP_ARGS(tag, address, name, size),
	TP_STRUCT__entry(
		__field(u64, tag)
		__field(u64, address)
		__dynamic_array(char, name, size)
	),
	TP_fast_assign(
		__entry->tag = tag;
		__entry->address = address;
		memcpy(__get_dynamic_array(name), name, size);
	),
	TP_printk("tag=%llu name=%s", __entry->tag, __get_str(name))
);

TRACE_EVENT(marker_stack_poke,
	TP_PROTO(u64 tag, unsigned long handler),
	TP_ARGS(tag, handler),
	TP_STRUCT__entry(
		__field(u64, tag)
		__field(u64, handler)
	),
	TP_fast_assign(
		__entry->tag = tag;
		__entry->handler = handler;
	),
	TP_printk("tag=%llu", __entry->tag)
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../kernel/probes
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE stacks_events
#include <trace/define_trace.h>
