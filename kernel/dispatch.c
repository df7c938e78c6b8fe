// SPDX-License-Identifier: GPL-2.0
/* The general handler: any kind of site, any number of probes, at any depth. */
#include <linux/rculist.h>

#include "interval.h"

/* This handler is the second in its context. Only 64 nested local_bh_disable() reach the bit. */
#define NESTED_AGAIN	BIT(SOFTIRQ_SHIFT + SOFTIRQ_BITS - 1)

/* Room for what a firing copies: one for each handler that can be running on a CPU. */
struct scratch {
	u64 args[MARKER_IN_NMI + 1][2][MARKER_ARGS_SIZE_MAX / sizeof(u64)];
};

static_assert(MARKER_NESTING_MAX == 1 + 2 * (MARKER_IN_NMI + 1));

DEFINE_PER_CPU(u32, marker_nesting);
static struct scratch __percpu *scratch __read_mostly;

/*
 * Enter a handler; nesting_set(*outer) leaves it. A context may enter twice, as
 * in ftrace, because an interrupt looks like its victim at its very start and
 * end. A third time is recursion. Return: false for that.
 */
static __always_inline bool nest(u32 *outer)
{
	u32 now = preempt_count() + !IS_ENABLED(CONFIG_PREEMPT_COUNT);	/* never 0 */

	*outer = raw_cpu_read(marker_nesting);
	if (unlikely(*outer) && *outer != NESTING_SOLO &&
	    __marker_context(*outer) >= __marker_context(now)) {
		if (*outer & NESTED_AGAIN)
			return false;
		now = *outer | NESTED_AGAIN;
	}
	nesting_set(now);
	return true;
}

bool marker_nest(u32 *outer)
{
	return nest(outer);
}

void marker_firing_capture(struct firing *firing)
{
	u32 nesting = raw_cpu_read(marker_nesting);
	u64 *args = this_cpu_ptr(scratch)->args[__marker_context(nesting)][!!(nesting & NESTED_AGAIN)];

	marker_capture(&firing->point->format, args, firing->args);
	firing->args = args;
	firing->captured = true;
}

long marker_fire(struct marker_site *site, const u64 *args, long id)
{
	const struct marker_point *point = site->source->point;
	struct firing firing = { site->source, point, args, !point->format.copied };
	long cookie = COOKIE_UNMEASURED;
	const struct marker_hook *hook;
	bool measured;
	u32 outer;

	if (unlikely(!nest(&outer))) {
		count_in_links(point->marker, link, true, missed);
		return COOKIE_DROPPED;
	}

	/* Pairs with the release in marker_arm(). */
	measured = smp_load_acquire(&point->marker->measured);
	/* The hits run outside the interval. */
	if (measured && point->kind == MARKER_STEP)
		marker_interval_step(&firing, id);
	else if (measured && point->kind != MARKER_START)
		marker_interval_end(&firing, id);
	hlist_for_each_entry_rcu(hook, &point->hit_hooks, point_node, rcu_read_lock_sched_held())
		hook->hit(hook, firing_args(&firing, hook->ignores_copies));
	if (measured && point->kind == MARKER_START)
		cookie = marker_interval_start(&firing, id);

	nesting_set(outer);
	return cookie;
}

/**
 * marker_link_counts - add up a link's counters
 * @link: the link
 * @counts: where to
 *
 * Whatever the caller has already seen end, and whatever is counted here as
 * dropped or abandoned, is also counted as started.
 */
void marker_link_counts(const struct marker_link *link, struct marker_counts *counts)
{
	int cause;

	counts->dropped = marker_sum_cpus(link->counts->dropped);
	counts->unmatched = marker_sum_cpus(link->counts->unmatched);
	counts->lost_steps = marker_sum_cpus(link->counts->lost_steps);
	counts->missed = marker_sum_cpus(link->counts->missed);
	for (cause = 0; cause < MARKER_NR_CAUSES; cause++)
		counts->abandoned[cause] = marker_sum_cpus(link->counts->abandoned[cause]);
	/* Pairs with slot_publish() and slot_claim(), and with smp_wmb() in drop_start(). */
	smp_rmb();
	counts->started = marker_sum_cpus(link->counts->started);
}
EXPORT_SYMBOL_GPL(marker_link_counts);

int marker_dispatch_init(void)
{
	scratch = alloc_percpu(struct scratch);
	return scratch ? 0 : -ENOMEM;
}

void marker_dispatch_exit(void)
{
	marker_table_free();
	free_percpu(scratch);
}
