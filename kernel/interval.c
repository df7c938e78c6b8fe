// SPDX-License-Identifier: GPL-2.0
/* The life of an interval: pair once, then tell every probe that saw it start. */
#include <linux/rculist.h>

#include "interval.h"

/*
 * A verdict tells the step that holds a slot how its interval finished: by the
 * cookie of a second slot, with the end's source, time and arguments in it, or
 * by a cause.
 */
#define cause_verdict(cause)	(((cause) + 1) * COOKIE_GENERATION)
#define verdict_cause(verdict)	((verdict) / COOKIE_GENERATION - 1)

#define hook_at(node)		hlist_entry_safe(rcu_dereference_sched(node), struct marker_hook, point_node)
#define newest_hook(point)	hook_at(hlist_first_rcu(&(point)->interval_hooks))
#define next_hook(hook)		hook_at(hlist_next_rcu(&(hook)->point_node))

/* Skip the hooks of stopped links, which are about to leave their lists. */
static __always_inline const struct marker_hook *first_running(const struct marker_hook *hook)
{
	while (hook && unlikely(READ_ONCE(hook->link->stopped)))
		hook = next_hook(hook);
	return hook;
}

#define for_each_running_hook(hook, first) \
	for (hook = first_running(first); hook; hook = first_running(next_hook(hook)))

/* Free a slot that the caller has claimed. */
void marker_retire(struct marker_slot *slot)
{
	if (slot_start(slot)->keyed)
		marker_key_remove(slot);
	marker_slot_free(slot);
}

static __always_inline void tell_abandoned(struct marker_slot *slot, enum marker_cause cause)
{
	const struct marker_hook *hook;

	for_each_running_hook(hook, newest_hook(slot_start(slot))) {
		if (hook->serial <= slot->serial) {
			if (hook->link->probe->abandon)
				hook->link->probe->abandon(hook, &slot->interval, cause);
			this_cpu_inc(hook->counts->abandoned[cause]);
		} else if (cause == MARKER_CANCELLED) {
			this_cpu_inc(hook->counts->unmatched);
		}
	}
}

void marker_abandon_claimed(struct marker_slot *slot, enum marker_cause cause)
{
	tell_abandoned(slot, cause);
	marker_retire(slot);
}

/* Return: false if somebody else finished the interval first. */
static bool abandon(struct marker_slot *slot, unsigned long cookie, enum marker_cause cause)
{
	do {
		if (slot_claim(slot, cookie)) {
			marker_abandon_claimed(slot, cause);
			return true;
		}
		if (slot_hand_over(slot, cookie, cause_verdict(cause)))
			return true;
	} while (slot_cookie(slot) == cookie);
	return false;
}

/* Return: a slot of this CPU, whose table is full, with its id and source set; or NULL. */
struct marker_slot *marker_reclaim(const struct marker_source *source)
{
	struct marker_slot *slot = marker_slot_evict(source->point->marker);
	const struct marker_point *victim;

	if (!slot)
		return NULL;
	victim = slot_start(slot);
	tell_abandoned(slot, MARKER_RECLAIMED);
	if (victim->keyed)
		marker_key_remove(slot);
	this_cpu_dec(*victim->marker->held);
	this_cpu_inc(*source->point->marker->held);
	slot_assign(slot, slot->interval.id + COOKIE_GENERATION, source);
	return slot;
}

static long drop_start(const struct marker_hook *newest)
{
	const struct marker_hook *hook;

	for_each_running_hook(hook, newest) {
		this_cpu_inc(hook->counts->started);
		/* Pairs with smp_rmb() in marker_link_counts(). */
		smp_wmb();
		this_cpu_inc(hook->counts->dropped);
	}
	return COOKIE_DROPPED;
}

static __always_inline void keep_args(struct marker_slot *slot, struct firing *firing)
{
	const struct marker_format *format = &firing->point->format;

	if (format->copied)
		marker_args_copy(format, slot->interval.args, sizeof(slot->interval.args),
				 firing_args(firing, false));
	else
		keep_words(slot, firing->args, format->nr_args);
}

long marker_interval_start(struct firing *firing, u64 key)
{
	const struct marker_point *point = firing->point;
	const struct marker_hook *newest, *hook;
	struct marker_slot *slot;
	unsigned long cookie;

	/* There are several if CPUs started one key at once. */
	while (point->keyed && (cookie = marker_key_find(point->marker, key, &slot)))
		abandon(slot, cookie, MARKER_RESTARTED);

	/* Only this hook and older ones see the interval, whatever attaches meanwhile. */
	newest = newest_hook(point);
	if (!newest)
		return COOKIE_UNMEASURED;

	cookie = slot_take(newest->held, &slot);
	if (likely(cookie)) {
		slot_assign(slot, cookie, firing->source);
	} else {
		slot = marker_reclaim(firing->source);
		if (!slot)
			return drop_start(newest);
	}
	if (point->keyed && unlikely(!marker_key_insert(key_hash(newest->seed, key), slot, key))) {
		marker_slot_free(slot);
		return drop_start(newest);
	}

	slot_describe(slot);
	slot->interval.cgroup_id = marker_current_cgroup_id();
	keep_args(slot, firing);
	for_each_running_hook(hook, newest) {
		this_cpu_inc(hook->counts->started);
		if (hook->started)
			hook->started(hook, &slot->interval, firing->args);
	}
	return slot_open(slot, newest, marker_clock());
}

/* Return: the cookie and slot of the open interval that @id names at @point, or 0. */
static __always_inline unsigned long find(const struct marker_point *point, long id,
					  struct marker_slot **slot)
{
	const struct marker_point *start;

	if (point->keyed)
		return marker_key_find(point->marker, id, slot);
	*slot = cookie_slot(id);
	if (!*slot || !id || slot_cookie(*slot) != id)
		return 0;
	start = slot_start(*slot);
	return start->marker == point->marker && !start->keyed ? id : 0;
}

static __always_inline bool slot_elapsed(const struct marker_slot *slot, u64 *ns)
{
	return marker_clock_since(slot_peek(slot, clock), slot_peek(slot, interval.began), ns);
}

static __always_inline void tell_probes(struct firing *firing, struct marker_slot *slot, u64 ns)
{
	const struct marker_point *start = slot_start(slot);
	const struct marker_hook *hook;

	for_each_running_hook(hook, newest_hook(firing->point)) {
		if (hook->start != start)
			continue;
		if (likely(hook->serial <= slot->serial))
			hook->timed(hook, &slot->interval, firing_args(firing, hook->ignores_copies), ns);
		else if (firing->point->kind == MARKER_END)
			this_cpu_inc(hook->counts->unmatched);
	}
}

static __always_inline void finish(struct firing *end, struct marker_slot *slot, u64 ns)
{
	tell_probes(end, slot, ns);
	marker_retire(slot);
}

/* Finish the interval in @slot as @verdict says. */
void marker_carry_out(struct marker_slot *slot, unsigned long verdict)
{
	struct marker_slot *note;
	struct firing end;

	if (!(verdict & COOKIE_VALID)) {
		marker_abandon_claimed(slot, verdict_cause(verdict));
		return;
	}
	note = cookie_slot(verdict);
	end = (struct firing){ note->interval.source, slot_start(note), note->interval.args, true };
	finish(&end, slot, note->interval.step_ns);
	marker_slot_free(note);
}

void marker_interval_step(struct firing *firing, long id)
{
	struct marker_slot *slot;
	unsigned long cookie = find(firing->point, id, &slot);
	u64 ns;

	/* Timed before it is held, so that an end which finds it held is later. */
	if (!cookie || !slot_elapsed(slot, &ns))
		return;
	if (unlikely(!slot_hold(slot, cookie))) {
		count_in_links(firing->point->marker, link, link->pairs, lost_steps);
		return;
	}
	ns = step_time(slot, ns);
	tell_probes(firing, slot, ns);
	step_done(slot, cookie, firing->point, ns);
}

/* Return: whether the step that holds @slot will finish its interval. */
static noinline bool hand_over_end(struct firing *end, struct marker_slot *slot,
				   unsigned long cookie)
{
	struct marker_slot *note;
	u64 ns;

	if (!slot_elapsed(slot, &ns))
		return slot_hand_over(slot, cookie, cause_verdict(MARKER_CLOCK));
	note = marker_slot_take(end->source) ?: marker_reclaim(end->source);
	if (!note)
		return slot_hand_over(slot, cookie, cause_verdict(MARKER_RECLAIMED));
	note->interval.step_ns = ns;
	keep_args(note, end);
	if (slot_hand_over(slot, cookie, note->interval.id))
		return true;
	marker_slot_free(note);
	return false;
}

/* Return: false if somebody else finished the interval first. */
static bool end(struct firing *firing, struct marker_slot *slot, unsigned long cookie)
{
	u64 ns;

	while (unlikely(!slot_claim(slot, cookie))) {
		if (slot_cookie(slot) != cookie)
			return false;
		if (hand_over_end(firing, slot, cookie))
			return true;
	}
	if (likely(slot_elapsed(slot, &ns)))
		finish(firing, slot, ns);
	else
		marker_abandon_claimed(slot, MARKER_CLOCK);
	return true;
}

/* An end or a cancel. */
void marker_interval_end(struct firing *firing, long id)
{
	const struct marker_point *point = firing->point;
	struct marker_slot *slot;
	unsigned long cookie = find(point, id, &slot);

	if (cookie && (point->kind == MARKER_END ? end(firing, slot, cookie) :
						   abandon(slot, cookie, MARKER_CANCELLED)))
		return;
	if (point->keyed || id != COOKIE_DROPPED)
		count_in_links(point->marker, link, link->pairs, unmatched);
}

/* Free the intervals whose module has left, and those that nobody measures any more. */
void marker_abandon_orphans(void)
{
	const struct marker_source *source;
	unsigned int cpu, index;
	u32 outer;

	for_each_possible_cpu(cpu) {
		for (index = 0; index < marker_nr_slots; index++) {
			struct marker_slot *slot = per_cpu(marker_tables, cpu).slots + index;
			unsigned long cookie = slot_cookie(slot);

			if (!cookie)
				continue;
			source = READ_ONCE(slot->interval.source);
			if (source->site && source->point->marker->measured)
				continue;
			preempt_disable();
			marker_nest(&outer);
			abandon(slot, cookie, MARKER_UNLOADED);
			nesting_set(outer);
			preempt_enable();
		}
		cond_resched();
	}
}
