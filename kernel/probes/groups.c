// SPDX-License-Identifier: GPL-2.0
/* Add to a table of groups. */
#include <linux/log2.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "groups.h"

#define INDEX_PER_GROUP	16

struct group *marker_group_add(struct groups *groups, u64 hash, const u64 *key, long words,
			       struct llist_head *list)
{
	struct group *mine = NULL, *group;
	u64 at = hash >> groups->shift;
	int taken = 0;

	/* The index is never full, so this ends. */
	for (;; at = (at + 1) & (U64_MAX >> groups->shift)) {
		group = READ_ONCE(groups->index[at]);
		if (!group && !mine) {
			taken = atomic_fetch_add_unless(&groups->used, 1, groups->nr);
			if (taken == groups->nr)
				return NULL;
			mine = group_at(groups, taken);
			memcpy(mine->key, key, words * sizeof(*key));
		}
		/* Publishes the key. Pairs with the dependent loads above and in group_peek(). */
		group = group ?: cmpxchg(&groups->index[at], NULL, mine);
		if (!group) {
			llist_add(&mine->node, list);
			return mine;
		}
		if (group_has_key(group, key, words))
			break;
	}
	/* Somebody else added it first. Ours can go back unless a later one was taken. */
	if (mine)
		atomic_cmpxchg(&groups->used, taken + 1, taken);
	return group;
}

/* The caller gives each group its row. */
int marker_groups_alloc(struct groups *groups, unsigned int nr, unsigned int key_words)
{
	unsigned int bits = order_base_2(nr * INDEX_PER_GROUP);

	groups->shift = 64 - bits;
	groups->group_size = sizeof(struct group) + key_words * sizeof(u64);
	groups->index = kvcalloc(BIT(bits), sizeof(*groups->index), GFP_KERNEL);
	groups->pool = kvcalloc(nr, groups->group_size, GFP_KERNEL);
	if (!groups->index || !groups->pool)
		return -ENOMEM;
	groups->nr = nr;
	return 0;
}

void marker_groups_free(struct groups *groups)
{
	unsigned int i;

	for (i = 0; i < groups->nr; i++)
		free_percpu(group_at(groups, i)->row);
	kvfree(groups->pool);
	kvfree(groups->index);
}
