/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks probe: it chooses the moments at which perf takes a stack. */
#ifndef MARKER_STACKS_H
#define MARKER_STACKS_H

#include <linux/notifier.h>

#include "session.h"

#define STACKS_NAMED_BITS	13
#define STACKS_NAMED_WAYS	4
#define STACKS_MAX_FRAMES	128

/* A deep stack is the one with no room for a copy of itself. */
struct stacks_scratch {
	unsigned int depth;
	unsigned long frames[MARKER_NESTING_MAX][STACKS_MAX_FRAMES];
};

struct stacks_counts {
	u64 wanted;
	u64 filtered;
	u64 ended;
	u64 taken;
};

struct marker_stacks {
	struct session session;
	struct notifier_block module_notifier;
	u64 tag;
	u64 over_ns;
	bool at_start;
	struct stacks_scratch __percpu *scratch;
	/* Return addresses whose names have been sent. One that is forgotten is sent again. */
	unsigned long named[BIT(STACKS_NAMED_BITS)][STACKS_NAMED_WAYS];
};

/* What one session knows of one name. */
struct stacks_name {
	struct session_name common;
	struct marker_stacks *stacks;
	struct stacks_counts __percpu *counts;
	u64 tag;
	const char *text;
	size_t size;
	bool where_needs_end;
	bool ends_elsewhere;		/* an interval has ended outside its starter */
	u8 ends_at_home;
};

struct stack_hit {
	const struct stacks_name *name;
	const struct marker_starter *starter;
	const struct marker_interval *open;	/* if a verdict is to follow */
	u64 duration_ns;
	/* For a thread that may have a stack helper; the last two as it sees them itself. */
	unsigned long handler;
	u64 own_ns;
	pid_t own_tid;
};

/* stacks_poke.c */
void marker_stacks_poke(struct stack_hit *hit);
void marker_stacks_cancel_pokes(void);

/* stacks_take.c */
int marker_stacks_connect(struct marker_hook *hook);
void marker_stacks_disconnect(struct marker_hook *hook);
marker_hit_fn marker_stacks_hit;
marker_start_fn marker_stacks_start;
marker_timed_fn marker_stacks_end;
void marker_stacks_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
			   enum marker_cause cause);

#endif
