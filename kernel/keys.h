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
#include <linux/swab.h>

#include "table.h"

#define KEY_BUCKET_ENTRIES	7

union key_entry {
	u64 word;
	struct {
		u32 hash;
		u32 slot;
	};
};

struct key_bucket {
	union key_entry entries[KEY_BUCKET_ENTRIES];
	atomic_t passed;
} __aligned(64);

extern struct key_bucket *marker_key_buckets;
extern u32 marker_nr_key_buckets;

#define for_each_key_entry(entry, bucket) \
	for (entry = (bucket)->entries; entry < (bucket)->entries + KEY_BUCKET_ENTRIES; entry++)

/* Never 0, which is an empty entry's. Two rounds, because one leaves strides clustered. */
static __always_inline u32 key_hash(u32 seed, u64 key)
{
	u64 mixed = (key ^ seed) * GOLDEN_RATIO_64;

	return hash_64(swab64(mixed), 32) | 1;
}

static __always_inline struct key_bucket *key_home(u32 hash)
{
	return &marker_key_buckets[reciprocal_scale(hash, marker_nr_key_buckets)];
}

/* Return: the first entry of @bucket with this hash, or NULL. */
static __always_inline const union key_entry *key_first(const struct key_bucket *bucket, u32 hash)
{
	int i;

#pragma GCC unroll 7
	for (i = 0; i < KEY_BUCKET_ENTRIES; i++)
		if (data_race(bucket->entries[i].hash) == hash)	/* only a hint */
			return &bucket->entries[i];
	return NULL;
}

/* Return: whether @bucket had room to index @slot, which the caller owns. */
static __always_inline bool key_insert_in(struct key_bucket *bucket, u32 hash,
					  struct marker_slot *slot, u64 key)
{
	const union key_entry mine = { .hash = hash, .slot = slot->interval.id };
	int i;

	slot->key = key;
#pragma GCC unroll 7
	for (i = 0; i < KEY_BUCKET_ENTRIES; i++) {
		union key_entry *entry = &bucket->entries[i];
		u64 empty = 0;

		if (!READ_ONCE(entry->word) && try_cmpxchg_relaxed(&entry->word, &empty, mine.word)) {
			WRITE_ONCE(slot->key_entry, entry);
			return true;
		}
	}
	return false;
}

unsigned long marker_key_find(const struct marker *marker, u64 key, struct marker_slot **slot);
bool marker_key_insert(u32 hash, struct marker_slot *slot, u64 key);
int marker_keys_alloc(unsigned int nr_slots);
void marker_keys_free(void);
void marker_key_remove(struct marker_slot *slot);

/* Clear the entry of a slot that the caller owns, if it is in its home bucket. */
static __always_inline void key_remove_at_home(struct marker_slot *slot)
{
	WRITE_ONCE(slot->key_entry->word, 0);
}

#endif
