/* SPDX-License-Identifier: GPL-2.0 */
/* Lets a probe in marker.ko have the usual case of its end callback inlined into a handler. */
#ifndef MARKER_SOLO_H
#define MARKER_SOLO_H

#include "interval.h"

/* Does what the hook's callback would and returns true, or does nothing. Fires no marker. */
typedef bool marker_quick_fn(const struct marker_hook *hook,
			     const struct marker_interval *interval, const u64 *args, u64 ns);

long marker_solo_end(struct marker_site *site, const u64 *args, long id);
long marker_solo_finish(const struct marker_hook *hook, const u64 *args, struct marker_slot *slot,
			s64 ticks);

/* Return: the cookie and slot of the interval that probably has @key, if that is easy; else 0. */
static __always_inline unsigned long solo_find_key(const struct marker_hook *hook, u64 key,
						   struct marker_slot **slot)
{
	u32 hash = key_hash(hook->seed, key);
	const union key_entry *entry = key_first(key_home(hash), hash);
	unsigned long cookie;

	*slot = entry ? cookie_slot(READ_ONCE(entry->slot)) : NULL;
	if (unlikely(!*slot))
		return 0;
	cookie = slot_cookie(*slot);
	/* The entry may have changed hands since it was read, so see that it is this slot's. */
	return slot_peek(*slot, key) == key && slot_peek(*slot, key_entry) == entry ? cookie : 0;
}

/* An equal serial proves that this probe alone saw the start, and at the point it expects. */
static __always_inline bool solo_claim(const struct marker_hook *hook, struct marker_slot *slot,
				       unsigned long cookie)
{
	return likely(slot_peek(slot, serial) == hook->serial) && likely(slot_claim(slot, cookie));
}

/* Free a claimed slot. If it is @keyed, solo_find_key() found it. */
static __always_inline void solo_retire(const struct marker_hook *hook, struct marker_slot *slot,
					bool keyed, bool local)
{
	if (keyed)
		key_remove_at_home(slot);
	if (local)
		slot_free_local(slot, hook->held);
	else
		marker_slot_free(slot);
}

/* Every call in here is the last thing done, so that no register need be saved. */
static __always_inline long solo_end_quickly(struct marker_site *site, const u64 *args, long id,
					     bool keyed, marker_quick_fn *quick)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	struct marker_slot *slot = local_slot(id);
	unsigned long cookie = keyed ? solo_find_key(hook, id, &slot) : id;
	s64 ticks;

	if (unlikely(keyed ? !cookie : !cookie_is_local(cookie)) ||
	    unlikely(slot_peek(slot, clock) != marker_counter_clock()) ||
	    !solo_claim(hook, slot, cookie))
		return marker_solo_end(site, args, id);

	ticks = marker_read_counter() - slot->interval.began;
	if (unlikely(ticks < 0 ||
		     !quick(hook, &slot->interval, args, marker_counter_ns(slot->clock, ticks))))
		return marker_solo_finish(hook, args, slot, ticks);
	solo_retire(hook, slot, keyed, !keyed || cookie_is_local(cookie));
	return 0;
}

/* Define @name, for a hook's @quick_ends: a handler for cookies and one for keys. */
#define DEFINE_QUICK_ENDS(name, quick)							\
static notrace long name##_cookie(struct marker_site *site, const u64 *args, long id)	\
{											\
	return solo_end_quickly(site, args, id, false, quick);				\
}											\
static notrace long name##_key(struct marker_site *site, const u64 *args, long id)	\
{											\
	return solo_end_quickly(site, args, id, true, quick);				\
}											\
static const marker_fire_t name[] = { name##_cookie, name##_key }

#endif
