/* SPDX-License-Identifier: GPL-2.0 */
/* Lets a probe in marker.ko have the usual case of its end callback inlined into a handler. */
#ifndef MARKER_SOLO_H
#define MARKER_SOLO_H

#include "interval.h"

/* Does what the hook's callback would and returns true, or does nothing. Fires no marker. */
typedef bool marker_quick_fn(const struct marker_hook *hook,
			     const struct marker_interval *interval, const u64 *args, u64 ns);

long marker_solo_end(struct marker_site *site, const u64 *args, long id);
long marker_solo_finish(struct marker_site *site, const u64 *args, u64 ns, bool timed,
			struct marker_slot *slot);

/* Return: false inside another handler. Only a handler that calls other code need ask. */
static __always_inline bool solo_enter(void)
{
	if (unlikely(raw_cpu_read(marker_nesting)))
		return false;
	nesting_set(NESTING_SOLO);
	return true;
}

/* Return: the cookie and slot of the interval that probably has @key, if that is easy; else 0. */
static __always_inline unsigned long solo_find_key(const struct marker_hook *hook, u64 key,
						   struct marker_slot **slot)
{
	u32 hash = key_hash(hook->seed, key);
	const union key_entry *entry = key_first(key_home(hash), hash);
	unsigned long cookie;

	if (unlikely(!entry) || !find_slot(READ_ONCE(entry->slot), slot))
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
		slot_free_remote(slot);
}

/*
 * End the interval @cookie in @slot, which @id led to. Every call in here is
 * the last thing done, so that no register need be saved.
 */
static __always_inline long solo_end_in(struct marker_site *site, const u64 *args, long id,
					const struct marker_hook *hook, struct marker_slot *slot,
					unsigned long cookie, bool keyed, bool local,
					marker_quick_fn *quick)
{
	s64 clock = marker_counter_clock(), ticks;
	u64 ns;

	if (unlikely(slot_peek(slot, clock) != clock) || !solo_claim(hook, slot, cookie))
		return marker_solo_end(site, args, id);
	ticks = marker_read_counter() - slot->interval.began;
	if (unlikely(ticks < 0))
		return marker_solo_finish(site, args, 0, false, slot);
	ns = marker_counter_ns(clock, ticks);
	if (unlikely(!quick(hook, &slot->interval, args, ns)))
		return marker_solo_finish(site, args, ns, true, slot);
	solo_retire(hook, slot, keyed, keyed ? cookie_is_local(slot->interval.id) : local);
	return 0;
}

/* Define @name, for a hook's @quick_ends: a handler for cookies and one for keys. */
#define DEFINE_QUICK_ENDS(name, quick)								\
static noinline notrace long name##_remote(struct marker_site *site, const u64 *args, long id)	\
{												\
	struct marker_slot *slot;								\
												\
	if (!find_any_slot(id, &slot))								\
		return marker_solo_end(site, args, id);						\
	return solo_end_in(site, args, id, READ_ONCE(site->hook), slot, id, false, false, quick); \
}												\
static notrace long name##_cookie(struct marker_site *site, const u64 *args, long id)		\
{												\
	struct marker_slot *slot;								\
												\
	if (!find_local_slot(id, &slot))							\
		return name##_remote(site, args, id);						\
	return solo_end_in(site, args, id, READ_ONCE(site->hook), slot, id, false, true, quick); \
}												\
static notrace long name##_key(struct marker_site *site, const u64 *args, long id)		\
{												\
	const struct marker_hook *hook = READ_ONCE(site->hook);					\
	struct marker_slot *slot;								\
	unsigned long cookie = solo_find_key(hook, id, &slot);					\
												\
	if (unlikely(!cookie))									\
		return marker_solo_end(site, args, id);						\
	return solo_end_in(site, args, id, hook, slot, cookie, true, false, quick);		\
}												\
static const marker_fire_t name[] = { name##_cookie, name##_key }

/* The same for a whole end callback, @timed, which may run code that has markers. */
#define DEFINE_INLINED_ENDS(name, timed)							\
static __always_inline bool name##_alone(const struct marker_hook *hook,			\
					 const struct marker_interval *interval,		\
					 const u64 *args, u64 ns)				\
{												\
	if (!solo_enter())									\
		return false;									\
	timed(hook, interval, args, ns);							\
	nesting_set(0);										\
	return true;										\
}												\
DEFINE_QUICK_ENDS(name, name##_alone)

#endif
