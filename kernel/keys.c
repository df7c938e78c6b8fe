// SPDX-License-Identifier: GPL-2.0
/* The key index beyond a key's home bucket. keys.h has the protocol. */
#include <linux/vmalloc.h>

#include "keys.h"

/* With every slot keyed, 16 buckets in a row are full for about one key in 10^7. */
#define SLOTS_PER_BUCKET	4
#define MAX_PROBES		16

struct key_bucket *marker_key_buckets __read_mostly;
u32 marker_nr_key_buckets __read_mostly;

/* Return: the cookie and slot of the open interval with this name and key, or 0. */
unsigned long marker_key_find(const struct marker *marker, u64 key, struct marker_slot **slot)
{
	u32 hash = key_hash(marker, key);
	const struct key_bucket *bucket = key_home(hash);
	unsigned long cookie;

	/* No entry passes the last bucket, so this ends. */
	while (!(cookie = key_find_in(bucket, hash, marker, key, slot)) &&
	       atomic_read(&bucket->passed))
		bucket++;
	return cookie;
}

/* Return: whether there was room to index @slot, which the caller owns. */
bool marker_key_insert(u32 hash, struct marker_slot *slot)
{
	struct key_bucket *home = key_home(hash), *bucket;

	for (bucket = home; !key_insert_in(bucket, hash, slot); bucket++) {
		if (bucket == home + MAX_PROBES - 1) {
			marker_key_unpass(home, bucket);
			return false;
		}
		atomic_inc(&bucket->passed);
	}
	return true;
}

void marker_key_unpass(struct key_bucket *home, const struct key_bucket *end)
{
	for (; home < end; home++)
		atomic_dec(&home->passed);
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
