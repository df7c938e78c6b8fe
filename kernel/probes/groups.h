/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A bounded table of groups that only grows, without locks. A group is filled
 * in before a cmpxchg() puts it into the index, and its key never changes.
 */
#ifndef MARKER_GROUPS_H
#define MARKER_GROUPS_H

#include <linux/hash.h>
#include <linux/llist.h>

struct group {
	struct llist_node node;
	void __percpu *row;
	u64 key[];	/* no key is the start of another */
};

struct groups {
	struct group **index;
	unsigned int shift;
	unsigned int nr;
	size_t group_size;
	void *pool;
	atomic_t used;
};

static inline struct group *group_at(const struct groups *groups, unsigned int i)
{
	return groups->pool + i * groups->group_size;
}

static __always_inline u64 group_hash(u64 hash, u64 word)
{
	return (hash ^ word) * GOLDEN_RATIO_64;
}

static __always_inline bool group_has_key(const struct group *group, const u64 *key, long words)
{
	long i = 0;

	do {
		if (unlikely(group->key[i] != key[i]))
			return false;
	} while (++i < words);
	return true;
}

struct group *marker_group_add(struct groups *groups, u64 hash, const u64 *key, long words,
			       struct llist_head *list);

/* Return: the group with @key if it is the first that @hash leads to; else NULL. */
static __always_inline struct group *group_peek(const struct groups *groups, u64 hash,
						const u64 *key, long words)
{
	/* The address dependency pairs with the cmpxchg() in marker_group_add(). */
	struct group *group = READ_ONCE(groups->index[hash >> groups->shift]);

	return likely(group && group_has_key(group, key, words)) ? group : NULL;
}

/* Return: the group with @key, or NULL if there is no room. A new one joins @list. */
static __always_inline struct group *group_get(struct groups *groups, u64 hash, const u64 *key,
					       long words, struct llist_head *list)
{
	return group_peek(groups, hash, key, words) ?:
	       marker_group_add(groups, hash, key, words, list);
}

int marker_groups_alloc(struct groups *groups, unsigned int nr, unsigned int key_words);
void marker_groups_free(struct groups *groups);

#endif
