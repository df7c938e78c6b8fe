/* SPDX-License-Identifier: GPL-2.0 */
/* kmark's side of stack helpers: see lib/stack_ring.h. */
#ifndef KMARK_STACKS_HELPER_H
#define KMARK_STACKS_HELPER_H

#include "../../lib/stack_ring.h"
#include "perf.h"

/* A process that has registered, and those that it has forked since. */
struct helper {
	unsigned int users;
	u64 handler;
	u64 attached_ns;	/* each hit since, in a thread with @handler, has poked it */

	/* Private. */
	struct stack_ring *ring;
	int *fds;
	size_t nr_fds;
};

struct description {
	size_t size;
	bool truncated;
	char text[STACK_RING_TEXT + 1];	/* names, the innermost first, each ending in NUL */
};

enum description_state { DESCRIBED, NOT_YET, NEVER };

/* From now until exit, a process that registers waits to be attached to. */
void helpers_announce(void);
bool helper_is_ring(const char *path);
/* For the ring that @pid has at @mapping. Returns NULL if it is none, or has gone. */
struct helper *helper_attach(const struct perf_reader *reader, pid_t pid,
			     const struct unwind_mapping *mapping);
/* These two take NULL. */
struct helper *helper_get(struct helper *helper);
void helper_put(struct helper *helper);

/* Changes whenever a description has been added. */
u64 helper_progress(const struct helper *helper);
/* Looks for the description of a hit, given its thread and time as the process sees them. */
enum description_state helper_find(const struct helper *helper, u64 tid, u64 ns,
				   struct description *description);

#endif
