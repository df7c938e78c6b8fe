/* SPDX-License-Identifier: GPL-2.0 */
/* Lets a probe in marker.ko have the usual case of its end callback inlined into a handler. */
#ifndef MARKER_SOLO_H
#define MARKER_SOLO_H

#include "interval.h"

/* Does what the hook's callback would and returns true, or does nothing. Fires no marker. */
typedef bool marker_quick_fn(const struct marker_hook *hook,
			     const struct marker_interval *interval, const u64 *args, u64 ns);

long marker_solo_end(struct marker_site *site, const u64 *args, long cookie);
long marker_solo_finish(const struct marker_hook *hook, const u64 *args, struct marker_slot *slot,
			s64 ticks);

/* An equal serial proves that this probe alone saw the start, and at the point it expects. */
static __always_inline bool solo_claim(const struct marker_hook *hook, struct marker_slot *slot,
				       unsigned long cookie)
{
	return likely(data_race(slot->serial) == hook->serial) && likely(slot_claim(slot, cookie));
}

/* Every call in here is the last thing done, so that no register need be saved. */
static __always_inline long solo_end_quickly(struct marker_site *site, const u64 *args, long cookie,
					     marker_quick_fn *quick)
{
	const struct marker_hook *hook = READ_ONCE(site->hook);
	struct marker_slot *slot;
	s64 ticks;

	if (unlikely(!cookie_is_local(cookie)))
		return marker_solo_end(site, args, cookie);
	slot = local_slot(cookie);
	if (unlikely(data_race(slot->clock) != marker_counter_clock()) ||
	    !solo_claim(hook, slot, cookie))
		return marker_solo_end(site, args, cookie);

	ticks = marker_read_counter() - slot->began;
	if (unlikely(ticks < 0 ||
		     !quick(hook, &slot->interval, args, marker_counter_ns(slot->clock, ticks))))
		return marker_solo_finish(hook, args, slot, ticks);
	slot_free_local(slot, hook->held);
	return 0;
}

/* Define @name, for a hook's @quick_end. */
#define DEFINE_QUICK_END(name, quick)							\
static notrace long name(struct marker_site *site, const u64 *args, long cookie)	\
{											\
	return solo_end_quickly(site, args, cookie, quick);				\
}

#endif
