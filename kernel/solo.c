// SPDX-License-Identifier: GPL-2.0
/*
 * Handlers for the usual case: one probe on the point, and nothing to copy.
 * Whatever they do not expect, they leave untouched to marker_fire().
 */
#include "solo.h"

/* Return: false inside another handler. Only a handler that calls a probe need ask. */
static __always_inline bool solo_enter(void)
{
	if (unlikely(raw_cpu_read(marker_nesting)))
		return false;
	nesting_set(NESTING_SOLO);
	return true;
}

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

static noinline long undo_start(struct marker_site *site, const u64 *args, long key,
				struct marker_slot *slot)
{
	marker_slot_free(slot);
	return marker_fire(site, args, key);
}

/* Return: the cookie of a slot that another CPU gave back, or that was reclaimed; or 0. */
static __always_inline unsigned long take_scarce(struct marker_site *site, struct marker_slot **slot)
{
	if (!solo_enter())
		return 0;
	*slot = marker_take_or_reclaim(site->source);
	nesting_set(0);
	return *slot ? (*slot)->interval.id : 0;
}

static long solo_start_anyhow(struct marker_site *site, const u64 *args, long key);

/* Unless @anyhow, it calls nothing but as its last act, and so saves no register. */
static __always_inline long solo_start(struct marker_site *site, const u64 *args, long key,
				       bool keyed, int nargs, bool anyhow)
{
	s64 clock = marker_clock();
	const struct marker_hook *hook = READ_ONCE(site->hook);
	u32 hash = key_hash(hook->seed, key);
	struct key_bucket *home = key_home(hash);
	struct marker_slot *slot;
	unsigned long cookie;
	int i;

	if (!anyhow && unlikely(clock < 0))
		return solo_start_anyhow(site, args, key);
	/* The key may be open already. */
	if (keyed && unlikely(key_first(home, hash) || atomic_read(&home->passed)))
		return marker_fire(site, args, key);
	cookie = slot_take_local(hook->held, &slot);
	if (unlikely(!cookie) && anyhow)
		cookie = take_scarce(site, &slot);
	if (unlikely(!cookie))
		return anyhow ? marker_fire(site, args, key) : solo_start_anyhow(site, args, key);
	slot_assign(slot, cookie, site->source);
	if (keyed) {
		slot->key = key;
		if (unlikely(!key_insert_in(home, hash, slot, cookie)))
			return undo_start(site, args, key, slot);
	}
	for (i = 0; i < nargs; i++)
		slot->interval.args[i] = args[i];
	if (anyhow && hook->point->format.copied)
		marker_capture_in_place(&hook->point->format, slot->interval.args,
					sizeof(slot->interval.args) - nargs * sizeof(u64));
	slot_describe(slot);
	this_cpu_inc(hook->counts->started);
	slot_open(slot, cookie, hook, clock);
	return cookie;
}

static notrace noinline long solo_start_anyhow(struct marker_site *site, const u64 *args, long key)
{
	return solo_start(site, args, key, site->keyed, site->source->point->format.nr_args, true);
}

static notrace long solo_start_key(struct marker_site *site, const u64 *args, long key)
{
	return solo_start(site, args, key, true, site->nargs, false);
}

#define SOLO_START(nargs)								\
static notrace long solo_start_##nargs(struct marker_site *site, const u64 *args, long id) \
{											\
	return solo_start(site, args, 0, false, nargs, false);				\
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
	timed = marker_clock_since(slot_peek(slot, clock), slot_peek(slot, interval.began), &ns);
	return hold_and_step(site, args, id, hook, slot, cookie, timed, ns);
}

static notrace long solo_step(struct marker_site *site, const u64 *args, long cookie)
{
	struct marker_slot *slot = local_slot(cookie);
	s64 clock = marker_counter_clock(), ticks;

	if (unlikely(!cookie_is_local(cookie) || slot_peek(slot, clock) != clock) || !solo_enter())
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

/* The rest of solo_end_quickly(), which has claimed @slot, when the callback is needed. */
long marker_solo_finish(const struct marker_hook *hook, const u64 *args, struct marker_slot *slot,
			s64 ticks)
{
	u32 outer;

	if (unlikely(!marker_nest(&outer))) {
		this_cpu_inc(hook->counts->missed);
		slot_publish(slot, slot->interval.id);
		return 0;
	}
	if (likely(ticks >= 0)) {
		hook->timed(hook, &slot->interval, args, marker_counter_ns(slot->clock, ticks));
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
	static const marker_fire_t starts[MARKER_MAX_ARGS + 1] = {
		solo_start_0, solo_start_1, solo_start_2, solo_start_3, solo_start_4,
		solo_start_5, solo_start_6, solo_start_7, solo_start_8,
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
		       point->keyed ? solo_start_key : starts[point->format.nr_args];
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
