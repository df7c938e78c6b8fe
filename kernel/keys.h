/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Keys: a lock-free index from a name and a key to the slot of an open interval.
 *
 * An entry is a hash and the low half of a cookie. It is only a hint: the key
 * and the name in the slot decide. A start adds its entry with a cmpxchg(), and
 * whoever claims the slot clears it, so an entry has one writer at a time.
 *
 * An entry that finds its bucket full goes into one of the next. Each bucket
 * counts the entries that have passed over it, and a search goes on only while
 * that count is not 0. So there are no tombstones.
 */
#ifndef MARKER_KEYS_H
#define MARKER_KEYS_H

#include <linux/hash.h>

#include "table.h"

#define KEY_BUCKET_ENTRIES	7

struct key_bucket {
	u64 entries[KEY_BUCKET_ENTRIES];
	atomic_t passed;
} __aligned(64);

extern struct key_bucket *marker_key_buckets;
extern u32 marker_nr_key_buckets;

/* Never 0, which is an empty entry's. Two rounds, because one leaves strides clustered. */
static __always_inline u32 key_hash(const struct marker *marker, u64 key)
{
	u64 mixed = (key ^ marker->seed) * GOLDEN_RATIO_64;

	return hash_64(mixed ^ mixed >> 32, 32) | 1;
}

static __always_inline struct key_bucket *key_home(u32 hash)
{
	return &marker_key_buckets[reciprocal_scale(hash, marker_nr_key_buckets)];
}

/* Whether the home bucket alone shows that no open interval has this hash. */
static __always_inline bool key_surely_absent(const struct key_bucket *home, u32 hash)
{
	int i;

#pragma GCC unroll 7
	for (i = 0; i < KEY_BUCKET_ENTRIES; i++)
		if (unlikely((u32)READ_ONCE(home->entries[i]) == hash))
			return false;
	return !atomic_read(&home->passed);
}

/* Return: the cookie, if the slot that @entry names is open under this name and key; else 0. */
static __always_inline unsigned long key_check(u64 entry, const struct marker *marker, u64 key,
					       struct marker_slot **slot)
{
	const struct marker_point *start;
	unsigned long cookie;

	*slot = cookie_slot(entry >> 32);
	cookie = slot_cookie(*slot);
	if (unlikely(!cookie || data_race((*slot)->key) != key))
		return 0;
	start = slot_start(*slot);
	return likely(start->marker == marker && start->keyed) ? cookie : 0;
}

static __always_inline unsigned long key_find_in(const struct key_bucket *bucket, u32 hash,
						 const struct marker *marker, u64 key,
						 struct marker_slot **slot)
{
	const u64 *entry = bucket->entries;

	do {
		u64 value = READ_ONCE(*entry);
		unsigned long cookie = (u32)value == hash ? key_check(value, marker, key, slot) : 0;

		if (cookie)
			return cookie;
	} while (++entry < bucket->entries + KEY_BUCKET_ENTRIES);
	return 0;
}

static __always_inline bool key_insert_in(struct key_bucket *bucket, u32 hash,
					  struct marker_slot *slot)
{
	u64 *entry = bucket->entries;

	do {
		if (!READ_ONCE(*entry) && !cmpxchg_relaxed(entry, 0, slot->interval.id << 32 | hash)) {
			WRITE_ONCE(slot->key_entry, entry);
			return true;
		}
	} while (++entry < bucket->entries + KEY_BUCKET_ENTRIES);
	return false;
}

unsigned long marker_key_find(const struct marker *marker, u64 key, struct marker_slot **slot);
bool marker_key_insert(u32 hash, struct marker_slot *slot);
void marker_key_unpass(struct key_bucket *home, const struct key_bucket *end);
int marker_keys_alloc(unsigned int nr_slots);
void marker_keys_free(void);

/* Clear the entry of a slot that the caller owns. */
static __always_inline void key_remove(struct marker_slot *slot)
{
	u64 *entry = slot->key_entry;
	struct key_bucket *home = key_home(READ_ONCE(*entry));
	struct key_bucket *bucket = PTR_ALIGN_DOWN((void *)entry, sizeof(*bucket));

	WRITE_ONCE(*entry, 0);
	if (unlikely(bucket != home))
		marker_key_unpass(home, bucket);
}

#endif
