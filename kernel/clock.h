/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The clock that times intervals: the CPU's counter where the kernel trusts it
 * as its clocksource, and raw monotonic time elsewhere.
 *
 * One word describes the clock, so that a reader needs no lock. Two readings
 * can be subtracted only if they were taken under the same word. It is the
 * nanoseconds in a tick, in fixed point, or negative if there is no counter.
 * Its lowest bits count changes; they move a duration by parts in 10^10.
 */
#ifndef MARKER_CLOCK_H
#define MARKER_CLOCK_H

#include <linux/ktime.h>
#include <linux/math64.h>

#include "compat.h"

#define MARKER_CLOCK_SHIFT	44

extern s64 marker_clock_word;
extern s64 marker_counter_word;

static __always_inline s64 marker_clock(void)
{
	return READ_ONCE(marker_clock_word);
}

/* The same while there is a counter, and otherwise a word that no clock has. */
static __always_inline s64 marker_counter_clock(void)
{
	return READ_ONCE(marker_counter_word);
}

static __always_inline u64 marker_clock_read(s64 clock)
{
	return likely(clock >= 0) ? marker_read_counter() : marker_raw_ns();
}

static __always_inline u64 marker_counter_ns(u64 clock, u64 ticks)
{
	/* Or gcc, knowing that these were signed, adds a sign correction. */
	OPTIMIZER_HIDE_VAR(clock);
	return mul_u64_u64_shr(ticks, clock, MARKER_CLOCK_SHIFT);
}

static __always_inline u64 marker_clock_ns(s64 clock, u64 ticks)
{
	return likely(clock >= 0) ? marker_counter_ns(clock, ticks) : ticks;
}

/* The time since @then was read under @clock. Return: false if that cannot be known. */
static __always_inline bool marker_clock_since(s64 clock, u64 then, u64 *ns)
{
	s64 ticks;

	if (unlikely(clock != marker_clock()))
		return false;
	ticks = marker_clock_read(clock) - then;
	if (unlikely(ticks < 0))
		return false;
	*ns = marker_clock_ns(clock, ticks);
	return true;
}

int marker_clock_init(void);
void marker_clock_exit(void);

#endif
