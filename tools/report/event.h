/* SPDX-License-Identifier: GPL-2.0 */
/* A record of a trace.dat, decoded. */
#ifndef KMARK_REPORT_EVENT_H
#define KMARK_REPORT_EVENT_H

#include <json-c/json_types.h>

#include "util/context.h"
#include "util/map.h"

struct tep_handle;
struct tep_record;

enum event_kind {
	KIND_EVENT,		/* an event marker */
	KIND_INTERVAL,		/* a finished one, stamped at its end */
	KIND_START,
	KIND_STEP,
	KIND_PRINT,		/* a line written to trace_marker */
	KIND_KERNEL,		/* any other trace event */
};

extern const char *const event_kind_names[];
extern const char *const context_names[NR_CONTEXTS];

/* Who ran, and where. */
struct place {
	int pid, cpu;
	enum context context;
	const char *comm;
};

/* Its pointers last until the next one is decoded, but for @name, which outlives them all. */
struct event {
	enum event_kind kind;
	const char *name;	/* a marker's, or SYSTEM:EVENT */
	u64 time_ns;
	struct place place;
	u64 interval_id;
	u64 step_ns;		/* since its interval began */
	/* Of an interval. */
	u64 duration_ns;
	u64 start_clock;	/* orders the starts; 0 if unknown */
	struct place starter;
	bool keyed;
	/* The events that its CPU lost just before it; negative if the kernel did not say. */
	long long lost_before;

	struct decoder *decoder;
	struct layout *layout;
	struct tep_record *record;
};

struct decoder *decoder_new(struct tep_handle *tep);
void decoder_free(struct decoder *decoder);
/* Returns false if @record does not fit its format, or has none. */
bool event_decode(struct event *event, struct decoder *decoder, struct tep_record *record);

/* Sets the marker's or the trace event's own fields in @args, by name. */
void event_set_args(struct json_object *args, const struct event *event);
/* The same as text, not yet safe to print. It lasts until the next call. */
const char *event_text(const struct event *event);
/*
 * An object that the decoder keeps for all events that have the same format, and agree
 * in event_ended_away(). To set the same keys again is far cheaper than to make a new one.
 */
struct json_object *event_scratch(const struct event *event);
/* Whether it is an interval that ended in another task or context, or in another CPU's interrupt. */
bool event_ended_away(const struct event *event);
u64 event_start_ns(const struct event *event);

#endif
