/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The cookie table: each CPU has an array of slots, one for each open interval.
 *
 * A cookie names a slot and one use of it:
 *
 *	 63        33  32  31  30  29    17 16     0
 *	| generation | 1 | 0 | 0 |   CPU   | index  |
 *
 * A slot's state is the one word that contexts compete for:
 *
 *	SLOT_FREE		on a free list, or owned by whoever took or claimed it
 *	cookie			open; a cmpxchg() to SLOT_FREE claims it, once
 *	cookie | SLOT_BUSY	a step holds it
 *	verdict | SLOT_HANDED	ended while held; the holder must finish it
 *
 * Bits 30 and 31 make a CPU number that cannot exist, so a caller's garbage
 * never matches any state but an open one. Nothing waits for anything.
 *
 * Only its own CPU takes a slot, from one of two LIFO lists: @free, which only
 * that CPU and its interrupts touch, or @returned, where other CPUs put slots.
 *
 * ABA: a list holds cookies, not addresses, and a slot goes back with the next
 * generation. So if a head is unchanged, its slot has not left the list, and
 * the slot's @next still holds. The same rule makes a stale cookie match
 * nothing, until its slot has been used 2^31 more times.
 */
#ifndef MARKER_TABLE_H
#define MARKER_TABLE_H

#include <linux/marker_probe.h>
#include <linux/percpu.h>

#include "compat.h"

#define COOKIE_INDEX_MASK	(BIT(MARKER_INDEX_BITS) - 1)
#define COOKIE_VALID		BIT(32)
#define COOKIE_GENERATION	BIT(33)

#define SLOT_HANDED		BIT(30)
#define SLOT_BUSY		BIT(31)
#define SLOT_FREE		(~0UL)

/* What a start returns when nothing pairs it, and when it found no room. */
#define COOKIE_UNMEASURED	1UL
#define COOKIE_DROPPED		0x64726f70d0d0d0d0UL

struct marker_slot {
	struct marker_interval interval;
	unsigned long state;
	union {
		unsigned long next;		/* on a list */
		union key_entry *key_entry;	/* open and keyed */
	};
	u64 key;
	u64 serial;	/* of the start's newest hook; later ones have not seen it start */
	s64 clock;
};

struct marker_table {
	unsigned long free;
	struct marker_slot *slots;
	unsigned long origin;		/* where a slot with a low half of 0 would be */
	u32 first;			/* the low half of slot 0's cookie */
	u32 random;
	const struct marker *hog;	/* the name last seen to hold most */
	unsigned long returned ____cacheline_aligned;
};

DECLARE_PER_CPU_ALIGNED(struct marker_table, marker_tables);
extern unsigned int marker_nr_slots;

static __always_inline unsigned int cookie_cpu(unsigned long cookie)
{
	return (u32)cookie >> MARKER_INDEX_BITS;
}

static __always_inline unsigned int cookie_index(unsigned long cookie)
{
	return cookie & COOKIE_INDEX_MASK;
}

static __always_inline u32 local_index(unsigned long cookie)
{
	return (u32)cookie - raw_cpu_read(marker_tables.first);
}

/* Whether @cookie names a slot of this CPU. */
static __always_inline bool cookie_is_local(unsigned long cookie)
{
	return local_index(cookie) < marker_nr_slots;
}

/* Return: whether @cookie names a slot of this CPU, which is then *@slot. */
static __always_inline bool find_local_slot(unsigned long cookie, struct marker_slot **slot)
{
	unsigned long index = local_index(cookie);

	/* Or gcc extends it to 64 bits a second time. */
	OPTIMIZER_HIDE_VAR(index);
	*slot = raw_cpu_read(marker_tables.slots) + index;
	return likely((u32)index < marker_nr_slots);
}

/* The slot of a cookie from one of this CPU's lists. */
static __always_inline struct marker_slot *listed_slot(unsigned long cookie)
{
	return (struct marker_slot *)raw_cpu_read(marker_tables.origin) + (u32)cookie;
}

/* Return: whether @cookie names a slot of any CPU, which is then *@slot. */
static __always_inline bool find_any_slot(unsigned long cookie, struct marker_slot **slot)
{
	unsigned int cpu = cookie_cpu(cookie);

	if (unlikely(cpu >= nr_cpu_ids || !cpu_possible(cpu) || cookie_index(cookie) >= marker_nr_slots))
		return false;
	*slot = per_cpu(marker_tables, cpu).slots + cookie_index(cookie);
	return true;
}

/* Return: whether @cookie names a slot. It may still be stale. */
static __always_inline bool find_slot(unsigned long cookie, struct marker_slot **slot)
{
	return find_local_slot(cookie, slot) || find_any_slot(cookie, slot);
}

/* That slot, or NULL. */
static __always_inline struct marker_slot *cookie_slot(unsigned long cookie)
{
	struct marker_slot *slot;

	return find_slot(cookie, &slot) ? slot : NULL;
}

/* Return: the cookie of the interval in @slot, or 0 if none is open there. */
static __always_inline unsigned long slot_cookie(const struct marker_slot *slot)
{
	/* Pairs with the release in slot_publish(), and with slot_release(). */
	unsigned long state = smp_load_acquire(&slot->state);

	return state & SLOT_HANDED ? 0 : state & ~SLOT_BUSY;
}

/* Whether the interval @cookie is open in @slot, and no step holds it. */
static __always_inline bool slot_is_idle(const struct marker_slot *slot, unsigned long cookie)
{
	/* Pairs as in slot_cookie(). */
	return likely(smp_load_acquire(&slot->state) == cookie);
}

/* Read without a claim: it may be a later interval's, but a cmpxchg() on the cookie then fails. */
#define slot_peek(slot, member)	data_race((slot)->member)

/* The start of an interval that slot_cookie() saw. Sources are never freed. */
static __always_inline const struct marker_point *slot_start(const struct marker_slot *slot)
{
	return READ_ONCE(slot->interval.source)->point;
}

/* These three take a slot of this CPU, and count it in @held. Return: its cookie, or 0. */

static __always_inline unsigned long slot_take_local(int __percpu *held, struct marker_slot **slot)
{
	unsigned long cookie = this_cpu_read(marker_tables.free);

	do {
		if (unlikely(!cookie))
			return 0;
		*slot = listed_slot(cookie);
	} while (unlikely(!this_cpu_try_cmpxchg(marker_tables.free, &cookie,
						READ_ONCE((*slot)->next))));
	this_cpu_inc(*held);
	return cookie;
}

static __always_inline unsigned long slot_take_returned(int __percpu *held,
							struct marker_slot **slot)
{
	unsigned long *list = &raw_cpu_ptr(&marker_tables)->returned;
	unsigned long cookie;

	do {
		/* Both acquires pair with the release in slot_free_remote(). */
		cookie = smp_load_acquire(list);
		if (!cookie)
			return 0;
		*slot = listed_slot(cookie);
	} while (unlikely(!try_cmpxchg_acquire(list, &cookie, READ_ONCE((*slot)->next))));

	/* Only the home CPU writes these counts, so a slot counts as held until now. */
	this_cpu_dec(*slot_start(*slot)->marker->held);
	this_cpu_inc(*held);
	return cookie;
}

static __always_inline unsigned long slot_take(int __percpu *held, struct marker_slot **slot)
{
	unsigned long cookie = slot_take_local(held, slot);

	return likely(cookie) ? cookie : slot_take_returned(held, slot);
}

static __always_inline void slot_assign(struct marker_slot *slot, unsigned long cookie,
					const struct marker_source *source)
{
	slot->interval.id = cookie;
	WRITE_ONCE(slot->interval.source, source);
}

static __always_inline void slot_publish(struct marker_slot *slot, unsigned long cookie)
{
	/* Pairs with slot_cookie(), and with the cmpxchg() of whoever claims or holds it. */
	smp_store_release(&slot->state, cookie);
}

/* Return: whether the caller now owns the open interval @cookie. */
static __always_inline bool slot_claim(struct marker_slot *slot, unsigned long cookie)
{
	return try_cmpxchg(&slot->state, &cookie, SLOT_FREE);
}

/* Return: whether the caller has the open interval @cookie until slot_release(). */
static __always_inline bool slot_hold(struct marker_slot *slot, unsigned long cookie)
{
	return try_cmpxchg(&slot->state, &cookie, cookie | SLOT_BUSY);
}

/* Return: whether the holder of @cookie will get @verdict. */
static inline bool slot_hand_over(struct marker_slot *slot, unsigned long cookie,
				  unsigned long verdict)
{
	cookie |= SLOT_BUSY;
	return try_cmpxchg(&slot->state, &cookie, verdict | SLOT_HANDED);
}

/* Return: 0, or a verdict from slot_hand_over(), and the caller then owns the slot. */
static __always_inline unsigned long slot_release(struct marker_slot *slot, unsigned long cookie)
{
	unsigned long state = cookie | SLOT_BUSY;

	if (likely(try_cmpxchg(&slot->state, &state, cookie)))
		return 0;
	/*
	 * A failed cmpxchg() orders nothing. Pairs with the one in slot_hand_over(),
	 * and before the slot's reuse, with smp_rmb() in marker_slot_snapshot().
	 */
	smp_mb();
	WRITE_ONCE(slot->state, SLOT_FREE);
	return state & ~SLOT_HANDED;
}

/* Give back a slot of this CPU that the caller owns, and take it out of @held. */
static __always_inline void slot_free_local(struct marker_slot *slot, int __percpu *held)
{
	unsigned long cookie = slot->interval.id + COOKIE_GENERATION;
	unsigned long head = this_cpu_read(marker_tables.free);

	this_cpu_dec(*held);
	do {
		WRITE_ONCE(slot->next, head);
	} while (unlikely(!this_cpu_try_cmpxchg(marker_tables.free, &head, cookie)));
}

/* Give back a slot of another CPU that the caller owns. */
static __always_inline void slot_free_remote(struct marker_slot *slot)
{
	unsigned long cookie = slot->interval.id + COOKIE_GENERATION;
	unsigned long *list = &per_cpu(marker_tables, cookie_cpu(cookie)).returned;
	unsigned long head = READ_ONCE(*list);

	/* The release pairs with the acquires in slot_take_returned(). */
	do {
		WRITE_ONCE(slot->next, head);
	} while (unlikely(!try_cmpxchg_release(list, &head, cookie)));
}

void marker_slot_free(struct marker_slot *slot);
struct marker_slot *marker_slot_take(const struct marker_source *source);
struct marker_slot *marker_slot_evict(const struct marker *starter);
bool marker_slot_snapshot(const struct marker_slot *slot, struct marker_slot *copy);
struct marker_slot *marker_slot_at(unsigned long position);
int marker_table_alloc(void);
void marker_table_free(void);

#endif
