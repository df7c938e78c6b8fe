/* SPDX-License-Identifier: GPL-2.0 */
/* What the general handler (dispatch.c, interval.c) and the solo handlers (solo.c) share. */
#ifndef MARKER_INTERVAL_H
#define MARKER_INTERVAL_H

#include "clock.h"
#include "copy.h"
#include "keys.h"

/*
 * 0 outside a handler; else the innermost handler's preempt_count(), which tells
 * an interrupt from a callback that fires a marker. Handlers nest properly on a
 * CPU, so plain loads and stores are enough.
 */
DECLARE_PER_CPU(u32, marker_nesting);

/* An outermost handler that uses no scratch space need not say where it runs. */
#define NESTING_SOLO	U32_MAX

static __always_inline void nesting_set(u32 nesting)
{
	barrier();
	raw_cpu_write(marker_nesting, nesting);
	barrier();
}

bool marker_nest(u32 *outer);

/* One call of a site. */
struct firing {
	const struct marker_source *source;
	const struct marker_point *point;
	const u64 *args;
	bool captured;
};

void marker_firing_capture(struct firing *firing);

/* Text and bytes are copied once, and only if somebody reads them. */
static __always_inline const u64 *firing_args(struct firing *firing, bool ignores_copies)
{
	if (unlikely(!firing->captured) && !ignores_copies)
		marker_firing_capture(firing);
	return firing->args;
}

static __always_inline void keep_words(struct marker_slot *slot, const u64 *args, long nargs)
{
	while (nargs--)
		slot->interval.args[nargs] = args[nargs];
}

static __always_inline void slot_describe(struct marker_slot *slot)
{
	slot->interval.step = NULL;
	marker_starter_init(&slot->interval.starter);
}

/* The clock is read last, so that a duration holds little of our own time. Return: the cookie. */
static __always_inline unsigned long slot_open(struct marker_slot *slot,
					       const struct marker_hook *newest, s64 clock)
{
	unsigned long cookie;

	slot->serial = newest->serial;
	slot->clock = clock;
	slot->interval.began = marker_clock_read(clock);
	/* Read again, which is cheaper than keeping it in a register. */
	cookie = READ_ONCE(slot->interval.id);
	slot_publish(slot, cookie);
	return cookie;
}

/* Count in every link of @marker that meets @condition. */
#define count_in_links(marker, link, condition, counter) do {			\
	const struct marker_link *link;						\
										\
	list_for_each_entry_rcu(link, &(marker)->links, marker_node,		\
				rcu_read_lock_sched_held())			\
		if (READ_ONCE(link->counting) && (condition))			\
			this_cpu_inc(link->counts->counter);			\
} while (0)

/* dispatch.c */
long marker_fire(struct marker_site *site, const u64 *args, long id);
int marker_dispatch_init(void);
void marker_dispatch_exit(void);

/* interval.c */
long marker_interval_start(struct firing *firing, u64 key);
void marker_interval_step(struct firing *firing, long id);
void marker_interval_end(struct firing *firing, long id);
struct marker_slot *marker_reclaim(const struct marker_source *source);
void marker_retire(struct marker_slot *slot);
void marker_abandon_claimed(struct marker_slot *slot, enum marker_cause cause);
void marker_abandon_orphans(void);
void marker_carry_out(struct marker_slot *slot, unsigned long verdict);

/* A step is timed before it holds the slot, and another may get in between. */
static __always_inline u64 step_time(const struct marker_slot *slot, u64 ns)
{
	return slot->interval.step ? max(ns, slot->interval.step_ns) : ns;
}

static __always_inline void step_done(struct marker_slot *slot, unsigned long cookie,
				      const struct marker_point *point, u64 ns)
{
	unsigned long verdict;

	WRITE_ONCE(slot->interval.step_ns, ns);
	/* Pairs with the acquire in marker_slot_snapshot(). */
	smp_store_release(&slot->interval.step, point);
	verdict = slot_release(slot, cookie);
	if (unlikely(verdict))
		marker_carry_out(slot, verdict);
}

/* solo.c */
marker_fire_t marker_solo_handler(const struct marker_point *point, struct marker_hook **solo);

#endif
