// SPDX-License-Identifier: GPL-2.0
/* The key index beyond a key's home bucket. keys.h has the protocol. */
#include <linux/vmalloc.h>

#include "keys.h"

/* With every slot keyed, 16 buckets in a row are full for about one key in 10^7. */
#define SLOTS_PER_BUCKET	4
#define MAX_PROBES		16

struct key_bucket *marker_key_buckets __read_mostly;
u32 marker_nr_key_buckets __read_mostly;

/* Return: the cookie, if @slot is open under this name and key; else 0. */
static unsigned long check(const struct marker_slot *slot, const struct marker *marker, u64 key)
{
	unsigned long cookie = slot_cookie(slot);
	const struct marker_point *start;

	if (!cookie || slot_peek(slot, key) != key)
		return 0;
	start = slot_start(slot);
	return start->marker == marker && start->keyed ? cookie : 0;
}

/* Return: the cookie and slot of the open interval with this name and key, or 0. */
unsigned long marker_key_find(const struct marker *marker, u64 key, struct marker_slot **slot)
{
	u32 hash = key_hash(marker->seed, key);
	const struct key_bucket *bucket = key_home(hash);
	const union key_entry *entry;
	unsigned long cookie;

	/* No entry passes the last bucket, so this ends. */
	do {
		for_each_key_entry(entry, bucket) {
			const union key_entry seen = { .word = READ_ONCE(entry->word) };

			if (seen.hash != hash)
				continue;
			*slot = cookie_slot(seen.slot);
			cookie = check(*slot, marker, key);
			if (cookie)
				return cookie;
		}
	} while (atomic_read(&bucket++->passed));
	return 0;
}

static void unpass(struct key_bucket *home, const struct key_bucket *end)
{
	for (; home < end; home++)
		atomic_dec(&home->passed);
}

/* Return: whether there was room to index @slot, which the caller owns. */
bool marker_key_insert(u32 hash, struct marker_slot *slot, u64 key)
{
	struct key_bucket *home = key_home(hash), *bucket;

	for (bucket = home; !key_insert_in(bucket, hash, slot, key); bucket++) {
		if (bucket == home + MAX_PROBES - 1) {
			unpass(home, bucket);
			return false;
		}
		atomic_inc(&bucket->passed);
	}
	return true;
}

/* Clear the entry of a slot that the caller owns. */
void marker_key_remove(struct marker_slot *slot)
{
	union key_entry *entry = slot->key_entry;
	struct key_bucket *home = key_home(READ_ONCE(entry->hash));

	WRITE_ONCE(entry->word, 0);
	unpass(home, PTR_ALIGN_DOWN((void *)entry, sizeof(*home)));
}

int marker_keys_alloc(unsigned int nr_slots)
{
	marker_nr_key_buckets = nr_slots / SLOTS_PER_BUCKET;
	/* Spare buckets at the end save wrapping around. */
	marker_key_buckets = vzalloc(array_size(marker_nr_key_buckets + MAX_PROBES,
						sizeof(*marker_key_buckets)));
	return marker_key_buckets ? 0 : -ENOMEM;
}

void marker_keys_free(void)
{
	vfree(marker_key_buckets);
	marker_key_buckets = NULL;
}
