/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Markers as trace events. An event stands for one point, or for one pair of a
 * start and an end, so its layout never changes. It lasts until marker.ko leaves.
 */
#ifndef MARKER_EVENT_H
#define MARKER_EVENT_H

#include <linux/trace_events.h>

#include "session.h"

/* Guards the events and the sessions. It nests outside event_mutex. */
extern struct mutex marker_events_mutex;

/* What comes before the marker's own fields: for an end, and for a step or, less @step_ns, a start. */
struct interval_head {
	struct trace_entry common;
	u64 duration_ns;
	u64 interval_id;
	u64 start_clock;
	pid_t start_pid;
	char start_comm[TASK_COMM_LEN];
	u16 start_cpu;
	u8 start_context;
	u8 keyed;
};

struct point_head {
	struct trace_entry common;
	u64 interval_id;
	u64 step_ns;
};

/* Where a record holds text or bytes. Only bytes have @truncated. */
struct event_data {
	u32 location;
	u8 truncated;
};

/* The fields of one format in a record. */
struct event_part {
	const struct marker_format *format;
	u32 nr_fields;
	u32 offsets[MARKER_MAX_ARGS];
	const struct trace_event_fields *described[MARKER_MAX_ARGS];
};

struct marker_event {
	u32 size;	/* of a record, less its text and bytes */
	bool keyed;	/* the point's, a load nearer for each record */
	struct event_part parts[OPERAND_OWN + 1];	/* only an end has OPERAND_START */
	const struct marker_point *point;
	const struct marker_point *start;	/* for an end */

	struct trace_event_call call;
	struct trace_event_class class;
	struct tracepoint tracepoint;	/* only for its name */
	struct list_head taps, claims;	/* under the lock in event_tap.c */
	struct trace_event_file *found;	/* by the latest search of an instance */
	struct list_head node;
	struct hlist_node by_points;
	struct hlist_node by_name;
};

#define for_each_part(source, event) \
	for (source = (event)->start ? OPERAND_START : OPERAND_OWN; source <= OPERAND_OWN; source++)

struct event_counts {
	u64 finished;	/* hits or intervals, written or not */
	u64 filtered;
	u64 refused;	/* by the ring buffer */
};

/* What a hook needs to write records. The last three matter only to a session. */
struct event_writer {
	struct trace_event_file *file;	/* NULL for perf, and until a session has the event */
	struct marker_event *event;
	const struct bound_test *where;
	struct event_counts __percpu *counts;
	bool hashes_pointers;
};

/* A session writes an event to this file, so nobody else need. */
struct event_claim {
	struct trace_event_file *file;
	bool has_enabled;	/* and so is to disable it again */
	struct list_head node;
};

/* event.c */
struct marker_event *marker_event_get(const struct marker_point *point,
				      const struct marker_point *start);

/* event_layout.c */
int marker_event_lay_out(struct marker_event *event);
void marker_event_free_layout(struct marker_event *event);

/* event_lock.c */
int marker_with_event_mutex(int (*fn)(void *data), void *data);

/* event_print.c */
extern struct trace_event_functions marker_event_printer;
char *marker_event_print_fmt(const struct marker_event *event);

/* event_session.c */
extern const struct session_ops marker_trace_session;
int marker_event_sessions_update(void);

/* event_tap.c */
marker_hit_fn marker_event_any_hit;
marker_timed_fn marker_event_any_time;
int marker_event_reg(struct trace_event_call *call, enum trace_reg type, void *file);
void marker_event_claim(struct marker_event *event, struct event_claim *claim);
int marker_event_enable_claimed(struct marker_event *event, struct event_claim *claim);
void marker_event_release(struct marker_event *event, struct event_claim *claim);

/* event_write.c */
void marker_event_hook_ftrace(struct marker_hook *hook, struct event_writer *writer);
void marker_event_hook_perf(struct marker_hook *hook, struct event_writer *writer);

#endif
