// SPDX-License-Identifier: GPL-2.0
/*
 * Handlers for the usual case: one probe on the point, and nothing to copy.
 * Whatever they do not expect, they leave untouched to marker_fire().
 */
#include "interval.h"

/* Return: false inside another handler. */
static __always_inline bool solo_enter(void)
{
	if (unlikely(raw_cpu_read(marker_nesting)))
		return false;
	nesting_set(nesting_now());
	return true;
}

static __always_inline long solo_give_up(struct marker_site *site, long id, const u64 *args)
{
	nesting_set(0);
	return marker_fire(site, id, args);
}

static notrace long solo_hit(struct marker_site *site, long id, const u64 *args)
{
	const struct marker_hook *hook;

	if (!solo_enter())
		return marker_fire(site, id, args);
	hook = READ_ONCE(site->hook);
	hook->hit(hook, args);
	nesting_set(0);
	return 0;
}

static __always_inline long open_solo(const struct marker_hook *hook, struct marker_slot *slot,
				      unsigned long cookie, const u64 *args, int nargs)
{
	int i;

	for (i = 0; i < nargs; i++)
		slot->interval.args[i] = args[i];
	slot_describe(slot);
	this_cpu_inc(hook->counts->started);
	slot_open(slot, cookie, hook);
	nesting_set(0);
	return cookie;
}

static __always_inline unsigned long take_solo(struct marker_site *site,
					       const struct marker_hook *hook,
					       struct marker_slot **slot)
{
	unsigned long cookie = slot_take_local(hook->held, slot);

	if (likely(cookie)) {
		(*slot)->interval.id = cookie;
		WRITE_ONCE((*slot)->interval.source, site->source);
	}
	return cookie;
}

static __always_inline long start_solo(struct marker_site *site, const u64 *args, int nargs)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	struct marker_slot *slot;
	unsigned long cookie;

	if (!solo_enter())
		return marker_fire(site, 0, args);
	cookie = take_solo(site, hook, &slot);
	if (unlikely(!cookie))
		return solo_give_up(site, 0, args);
	return open_solo(hook, slot, cookie, args, nargs);
}

#define SOLO_START(nargs)								\
static notrace long solo_start_##nargs(struct marker_site *site, long id, const u64 *args) \
{											\
	return start_solo(site, args, nargs);						\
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

static notrace long solo_start_key(struct marker_site *site, long key, const u64 *args)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	u32 hash = key_hash(hook->point->marker, key);
	struct key_bucket *home = key_home(hash);
	struct marker_slot *slot;
	unsigned long cookie;

	if (!key_surely_absent(home, hash) || !solo_enter())
		return marker_fire(site, key, args);
	cookie = take_solo(site, hook, &slot);
	if (unlikely(!cookie))
		return solo_give_up(site, key, args);
	slot->key = key;
	if (unlikely(!key_insert_in(home, hash, slot))) {
		marker_slot_free(slot);
		return solo_give_up(site, key, args);
	}
	return open_solo(hook, slot, cookie, args, site->nargs);
}

/* An equal serial proves that this probe alone saw the start, and at the point it expects. */
static __always_inline bool claim_solo(const struct marker_hook *hook, struct marker_slot *slot,
				       unsigned long cookie)
{
	return likely(data_race(slot->serial) == hook->serial) && likely(slot_claim(slot, cookie));
}

/* Return: whether the slot is still the caller's to free. */
static __always_inline bool finish_solo(const struct marker_hook *hook, struct marker_slot *slot,
					const u64 *args)
{
	u64 ns;

	if (unlikely(!marker_clock_since(slot->clock, slot->began, &ns))) {
		marker_abandon_claimed(slot, MARKER_CLOCK);
		return false;
	}
	hook->timed(hook, &slot->interval, args, ns);
	return true;
}

static notrace long solo_end(struct marker_site *site, long cookie, const u64 *args)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	struct marker_slot *slot;

	if (unlikely(!cookie_is_local(cookie)) || !solo_enter())
		return marker_fire(site, cookie, args);
	slot = local_slot(cookie);
	if (!claim_solo(hook, slot, cookie))
		return solo_give_up(site, cookie, args);
	if (finish_solo(hook, slot, args))
		slot_free_local(slot, hook->held);
	nesting_set(0);
	return 0;
}

static notrace long solo_end_key(struct marker_site *site, long key, const u64 *args)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	const struct marker *marker = hook->point->marker;
	u32 hash = key_hash(marker, key);
	struct marker_slot *slot;
	unsigned long cookie = key_find_in(key_home(hash), hash, marker, key, &slot);

	if (unlikely(!cookie) || !solo_enter())
		return marker_fire(site, key, args);
	if (!claim_solo(hook, slot, cookie))
		return solo_give_up(site, key, args);
	if (finish_solo(hook, slot, args)) {
		key_remove(slot);
		if (cookie_is_local(cookie))
			slot_free_local(slot, hook->held);
		else
			marker_slot_free(slot);
	}
	nesting_set(0);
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

	if (!hook || (point->format.copied && !hook->ignores_copies))
		return NULL;
	switch (point->kind) {
	case MARKER_EVENT:
		fire = solo_hit;
		break;
	case MARKER_START:
		/* The slot keeps a start's copies whoever listens, for /proc/marker/open. */
		if (hook->started || hook->wants_cgroup || point->format.copied)
			return NULL;
		fire = point->keyed ? solo_start_key : starts[point->format.nr_args];
		break;
	case MARKER_END:
		fire = point->keyed ? solo_end_key : solo_end;
		break;
	default:
		return NULL;
	}
	*solo = hook;
	return fire;
}
