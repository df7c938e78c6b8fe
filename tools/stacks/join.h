/* SPDX-License-Identifier: GPL-2.0 */
/* Join each sample to its verdict and its helper's description, and add it to a flame. */
#ifndef KMARK_STACKS_JOIN_H
#define KMARK_STACKS_JOIN_H

#include "frames.h"

/* All zeroes, with @reader open, is ready for join_start(). */
struct join {
	struct perf_reader reader;
	struct flame flame;
	u64 count;		/* in @flame; the next three are among them */
	u64 no_stack;		/* ended elsewhere, and no stack had been taken at the start */
	u64 truncated;		/* the user stack lacks outer frames */
	u64 undescribed;	/* the process has a helper, which gave nothing for this hit */

	/* Private. */
	struct processes processes;
	struct index symbols, open;
	struct list waiting;
};

void join_start(struct join *join);
void join_poll(struct join *join);
/* Once the probe has stopped: takes in the rest, and frees all but the flame. */
void join_finish(struct join *join);

#endif
