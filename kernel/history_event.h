/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM marker_history

#if !defined(MARKER_HISTORY_EVENT_H) || defined(TRACE_HEADER_MULTI_READ)
#define MARKER_HISTORY_EVENT_H

#include <linux/tracepoint.h>

TRACE_EVENT(record,
	TP_PROTO(u32 tag, u64 id, u16 index, u16 count, const char *text, size_t len),
	TP_ARGS(tag, id, index, count, text, len),
	TP_STRUCT__entry(
		__field(u64, id)
		__field(u32, tag)
		__field(u16, index)
		__field(u16, count)
		__dynamic_array(char, text, len + 1)
	),
	TP_fast_assign(
		__entry->id = id;
		__entry->tag = tag;
		__entry->index = index;
		__entry->count = count;
		memcpy(__get_str(text), text, len);
		__get_str(text)[len] = '\0';
	),
	TP_printk("tag=%u id=%llu index=%u count=%u %s", __entry->tag, __entry->id,
		  __entry->index, __entry->count, __get_str(text))
);

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE history_event
#include <trace/define_trace.h>
