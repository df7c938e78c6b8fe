/* SPDX-License-Identifier: GPL-2.0 */
/* Works out what ran inside what, in each thread. */
#ifndef KMARK_REPORT_NEST_H
#define KMARK_REPORT_NEST_H

#include "event.h"
#include "spool.h"
#include "util/index.h"

#define NEST_MAX_DEPTH 512

/* A task; or, since they have no task of their own, a CPU's idle loop or one kind of its interrupts. */
struct thread {
	u64 key;
	struct place place;
	int tgid;		/* 0 unless one of its B| lines said */
	char *name;

	/* Private. */
	u64 last_ns, too_deep;
	struct list begun, finished, open;
};

enum span_shape {
	SPAN_NESTED,		/* lies within its parent */
	SPAN_INSTANT,		/* so does this */
	SPAN_CROSSING,		/* begins before the span that it ends in; has no parent or children */
	SPAN_ROAMING,		/* keyed, or ends away from its starter; likewise */
};

struct span {
	struct thread *thread;
	enum event_kind kind;
	enum span_shape shape;
	bool start_is_exact;
	u64 start_clock;
	u64 start_ns, end_ns;
	u64 duration_ns;	/* as measured; the two times above are by the trace's clock */
	u64 self_ns;		/* what the children seen so far leave of it */
	void *data;		/* the visitor's */
};

/* All zeroes is an empty one. */
struct nest {
	struct list threads;
	u64 stray_ends, unended, too_deep, crossing, roaming;

	/* Private. */
	struct index by_key;
	struct spool spool;
	u64 nr_spans;
	struct start *starts;
};

struct nest_visitor {
	/* A span comes before its children. @parent may be NULL. */
	void (*enter)(void *context, struct span *span, const struct span *parent,
		      const char *name, const char *detail);
	/* After them. It may be NULL. */
	void (*leave)(void *context, const struct span *span);
	void *context;
};

/* Events come in the order of time. @detail, which may be NULL, is kept for the visitor. */
void nest_add(struct nest *nest, const struct event *event, const char *detail);
/* Visits all that was added, the latest first, once. */
void nest_walk(struct nest *nest, const struct nest_visitor *visitor);
/* After the walk: appends messages, for the caller to free, about what did not balance. */
void nest_notes(const struct nest *nest, struct list *notes);
void nest_clear(struct nest *nest);

#endif
