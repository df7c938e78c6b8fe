/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM peer

#if !defined(PEER_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define PEER_EVENTS_H

#include <linux/tracepoint.h>

TRACE_EVENT(peer_start,
	    TP_PROTO(int fd, size_t len),
	    TP_ARGS(fd, len),
	    TP_STRUCT__entry(__field(int, fd) __field(size_t, len)),
	    TP_fast_assign(__entry->fd = fd; __entry->len = len;),
	    TP_printk("fd %d len %zu", __entry->fd, __entry->len));

#ifndef PEER_START_ONLY

DECLARE_EVENT_CLASS(peer_number,
		    TP_PROTO(int ret),
		    TP_ARGS(ret),
		    TP_STRUCT__entry(__field(int, ret)),
		    TP_fast_assign(__entry->ret = ret;),
		    TP_printk("ret %d", __entry->ret));

DEFINE_EVENT(peer_number, peer_step, TP_PROTO(int ret), TP_ARGS(ret));
DEFINE_EVENT(peer_number, peer_end, TP_PROTO(int ret), TP_ARGS(ret));

TRACE_EVENT(peer_start_text,
	    TP_PROTO(int fd, const char *dev),
	    TP_ARGS(fd, dev),
	    TP_STRUCT__entry(__field(int, fd) __array(char, dev, 16)),
	    TP_fast_assign(__entry->fd = fd; strscpy(__entry->dev, dev, sizeof(__entry->dev));),
	    TP_printk("fd %d dev %s", __entry->fd, __entry->dev));

TRACE_EVENT(peer_start_key,
	    TP_PROTO(unsigned long key, int fd, size_t len),
	    TP_ARGS(key, fd, len),
	    TP_STRUCT__entry(__field(unsigned long, key) __field(int, fd) __field(size_t, len)),
	    TP_fast_assign(__entry->key = key; __entry->fd = fd; __entry->len = len;),
	    TP_printk("key %lx fd %d len %zu", __entry->key, __entry->fd, __entry->len));

TRACE_EVENT(peer_end_key,
	    TP_PROTO(unsigned long key, int ret),
	    TP_ARGS(key, ret),
	    TP_STRUCT__entry(__field(unsigned long, key) __field(int, ret)),
	    TP_fast_assign(__entry->key = key; __entry->ret = ret;),
	    TP_printk("key %lx ret %d", __entry->key, __entry->ret));

#endif
#endif

/* Relative to kmark's include folder. */
#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH ../tests/bench/modules
#define TRACE_INCLUDE_FILE peer_events
#include <trace/define_trace.h>
