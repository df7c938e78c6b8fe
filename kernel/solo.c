// SPDX-License-Identifier: GPL-2.0
/*
 * Handlers for the usual case: one probe on the point, and nothing to copy.
 * Whatever they do not expect, they leave untouched to marker_fire().
 */
#include "solo.h"

static notrace long solo_hit(struct marker_site *site, const u64 *args, long id)
{
	const struct marker_hook *hook;

	if (!solo_enter())
		return marker_fire(site, args, id);
	hook = READ_ONCE(site->hook);
	hook->hit(hook, args);
	nesting_set(0);
	return 0;
}

/* Return: whether @key is certainly not open. */
static __always_inline bool key_is_new(const struct marker_hook *hook, u64 key, u32 *hash,
				       struct key_bucket **home)
{
	*hash = key_hash(hook->seed, key);
	*home = key_home(*hash);
	return likely(!key_first(*home, *hash) && !atomic_read(&(*home)->passed));
}

static __always_inline long open_alone(struct marker_slot *slot, const struct marker_hook *hook,
				       s64 clock)
{
	slot_describe(slot);
	this_cpu_inc(hook->counts->started);
	return slot_open(slot, hook, clock);
}

/* Return: the cookie, or 0 with nothing done. */
static __always_inline long try_start(struct marker_site *site, const u64 *args, long key)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	const struct marker_format *format = &hook->point->format;
	struct key_bucket *home = NULL;
	struct marker_slot *slot;
	unsigned long cookie;
	u32 hash = 0;

	if (site->keyed && !key_is_new(hook, key, &hash, &home))
		return 0;
	cookie = slot_take(hook->held, &slot);
	if (cookie)
		slot_assign(slot, cookie, site->source);
	else
		slot = marker_reclaim(site->source);
	if (unlikely(!slot))
		return 0;
	if (home && unlikely(!key_insert_in(home, hash, slot, key))) {
		marker_slot_free(slot);
		return 0;
	}
	keep_words(slot, args, format->nr_args);
	if (format->copied)
		marker_capture_in_place(format, slot->interval.args,
					sizeof(slot->interval.args) - format->nr_args * sizeof(u64));
	return open_alone(slot, hook, marker_clock());
}

/* A start that may copy, reclaim or ask for the time, and so run code that has markers. */
static notrace noinline long solo_start_anyhow(struct marker_site *site, const u64 *args, long key)
{
	long cookie = 0;

	if (solo_enter()) {
		cookie = try_start(site, args, key);
		nesting_set(0);
	}
	return likely(cookie) ? cookie : marker_fire(site, args, key);
}

static noinline long undo_start(struct marker_site *site, const u64 *args, long key,
				struct marker_slot *slot)
{
	marker_slot_free(slot);
	return marker_fire(site, args, key);
}

/* The starts below call nothing but as their last act, and so save few registers or none. */

static long solo_start_returned(struct marker_site *site, const u64 *args, long id);
static long solo_start_key_returned(struct marker_site *site, const u64 *args, long key);

static __always_inline long solo_start(struct marker_site *site, const u64 *args, long key,
				       bool keyed, int nargs, bool returned)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	s64 clock = marker_clock();
	struct key_bucket *home;
	struct marker_slot *slot;
	unsigned long cookie;
	u32 hash;

	if (unlikely(clock < 0))
		return solo_start_anyhow(site, args, key);
	if (keyed && !key_is_new(hook, key, &hash, &home))
		return marker_fire(site, args, key);
	cookie = returned ? slot_take_returned(hook->held, &slot) : slot_take_local(hook->held, &slot);
	if (unlikely(!cookie) && returned)
		return solo_start_anyhow(site, args, key);
	if (unlikely(!cookie))
		return (keyed ? solo_start_key_returned : solo_start_returned)(site, args, key);
	slot_assign(slot, cookie, site->source);
	if (keyed && unlikely(!key_insert_in(home, hash, slot, key)))
		return undo_start(site, args, key, slot);
	keep_words(slot, args, nargs);
	return open_alone(slot, hook, clock);
}

/* The usual starts, where intervals end on other CPUs. */
static notrace noinline long solo_start_returned(struct marker_site *site, const u64 *args, long id)
{
	return solo_start(site, args, 0, false, site->source->point->format.nr_args, true);
}

static notrace noinline long solo_start_key_returned(struct marker_site *site, const u64 *args,
						     long key)
{
	return solo_start(site, args, key, true, site->nargs, true);
}

#define SOLO_START(nargs)									\
static notrace long solo_start_##nargs(struct marker_site *site, const u64 *args, long id)	\
{												\
	return solo_start(site, args, 0, false, nargs, false);					\
}												\
static notrace long solo_start_key_##nargs(struct marker_site *site, const u64 *args, long key)	\
{												\
	return solo_start(site, args, key, true, nargs, false);					\
}

SOLO_START(0)
SOLO_START(1)
SOLO_START(2)
SOLO_START(3)
SOLO_START(4)
SOLO_START(5)
SOLO_START(6)
SOLO_START(7)
SOLO_START(8)

/* Return: whether @id may name an interval, and the handler has been entered. */
static __always_inline bool solo_find(const struct marker_hook *hook, long id, bool keyed,
				      struct marker_slot **slot, unsigned long *cookie)
{
	if (keyed) {
		*cookie = solo_find_key(hook, id, slot);
		return likely(*cookie) && solo_enter();
	}
	*cookie = id;
	*slot = cookie_slot(id);
	return likely(*slot) && solo_enter();
}

/* The rest of a step that has entered the handler, and has timed @slot if @timed. */
static __always_inline long hold_and_step(struct marker_site *site, const u64 *args, long id,
					  const struct marker_hook *hook, struct marker_slot *slot,
					  unsigned long cookie, bool timed, u64 ns)
{
	if (unlikely(!timed || slot_peek(slot, serial) != hook->serial || !slot_hold(slot, cookie))) {
		nesting_set(0);
		return marker_fire(site, args, id);
	}
	ns = step_time(slot, ns);
	hook->timed(hook, &slot->interval, args, ns);
	step_done(slot, slot->interval.id, hook->point, ns);
	nesting_set(0);
	return 0;
}

static notrace noinline long solo_step_anywhere(struct marker_site *site, const u64 *args, long id)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	struct marker_slot *slot;
	unsigned long cookie;
	bool timed;
	u64 ns = 0;

	if (!solo_find(hook, id, site->keyed, &slot, &cookie))
		return marker_fire(site, args, id);
	timed = slot_is_idle(slot, cookie) &&
		marker_clock_since(slot_peek(slot, clock), slot_peek(slot, interval.began), &ns);
	return hold_and_step(site, args, id, hook, slot, cookie, timed, ns);
}

static notrace long solo_step(struct marker_site *site, const u64 *args, long cookie)
{
	s64 clock = marker_counter_clock(), ticks;
	struct marker_slot *slot;

	if (!find_local_slot(cookie, &slot) || !slot_is_idle(slot, cookie) ||
	    unlikely(slot_peek(slot, clock) != clock) || !solo_enter())
		return solo_step_anywhere(site, args, cookie);
	ticks = marker_read_counter() - slot_peek(slot, interval.began);
	return hold_and_step(site, args, cookie, READ_ONCE(site->hook), slot, cookie, ticks >= 0,
			     marker_counter_ns(clock, ticks));
}

notrace long marker_solo_end(struct marker_site *site, const u64 *args, long id)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	bool keyed = site->keyed;
	struct marker_slot *slot;
	unsigned long cookie;
	u64 ns;

	if (!solo_find(hook, id, keyed, &slot, &cookie))
		return marker_fire(site, args, id);
	if (!solo_claim(hook, slot, cookie)) {
		nesting_set(0);
		return marker_fire(site, args, id);
	}
	if (likely(marker_clock_since(slot->clock, slot->interval.began, &ns))) {
		hook->timed(hook, &slot->interval, args, ns);
		solo_retire(hook, slot, keyed, cookie_is_local(cookie));
	} else {
		marker_abandon_claimed(slot, MARKER_CLOCK);
	}
	nesting_set(0);
	return 0;
}

/* The rest of solo_end_in(), which has claimed @slot, when the callback is needed. */
long marker_solo_finish(struct marker_site *site, const u64 *args, u64 ns, bool timed,
			struct marker_slot *slot)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	u32 outer;

	if (unlikely(!marker_nest(&outer))) {
		this_cpu_inc(hook->counts->missed);
		slot_publish(slot, slot->interval.id);
		return 0;
	}
	if (likely(timed)) {
		hook->timed(hook, &slot->interval, args, ns);
		marker_retire(slot);
	} else {
		marker_abandon_claimed(slot, MARKER_CLOCK);
	}
	nesting_set(outer);
	return 0;
}

static struct marker_hook *only_hook(const struct marker_point *point)
{
	const struct hlist_head *mine = &point->interval_hooks, *other = &point->hit_hooks;

	if (point->kind == MARKER_EVENT)
		swap(mine, other);
	if (!mine->first || mine->first->next || other->first)
		return NULL;
	return hlist_entry(mine->first, struct marker_hook, point_node);
}

/* Return: a solo handler for @point and, in @solo, its hook; or NULL if none will do. */
marker_fire_t marker_solo_handler(const struct marker_point *point, struct marker_hook **solo)
{
	static const marker_fire_t starts[MARKER_MAX_ARGS + 1][2] = {
		{ solo_start_0, solo_start_key_0 }, { solo_start_1, solo_start_key_1 },
		{ solo_start_2, solo_start_key_2 }, { solo_start_3, solo_start_key_3 },
		{ solo_start_4, solo_start_key_4 }, { solo_start_5, solo_start_key_5 },
		{ solo_start_6, solo_start_key_6 }, { solo_start_7, solo_start_key_7 },
		{ solo_start_8, solo_start_key_8 },
	};
	struct marker_hook *hook = only_hook(point);
	marker_fire_t fire;

	if (!hook || (point->format.copied && !hook->ignores_copies && point->kind != MARKER_START))
		return NULL;
	switch (point->kind) {
	case MARKER_EVENT:
		fire = solo_hit;
		break;
	case MARKER_START:
		/* Several copies have to share the slot, which takes knowing all their sizes. */
		if (hook->started || hook->wants_cgroup || hweight8(point->format.copied) > 1)
			return NULL;
		fire = point->format.copied ? solo_start_anyhow :
		       starts[point->format.nr_args][point->keyed];
		break;
	case MARKER_STEP:
		fire = point->keyed ? solo_step_anywhere : solo_step;
		break;
	case MARKER_END:
		fire = hook->quick_ends ? hook->quick_ends[point->keyed] : marker_solo_end;
		break;
	default:
		return NULL;
	}
	*solo = hook;
	return fire;
}
