/* SPDX-License-Identifier: GPL-2.0 */
/* Objects found by a number, which is their first member, a u64. */
#ifndef KMARK_UTIL_INDEX_H
#define KMARK_UTIL_INDEX_H

#include <search.h>

#include "util.h"

/* All zeroes is an empty one. */
struct index {
	void *root;
};

static inline int index_order(const void *a, const void *b)
{
	return ORDER(*(const u64 *)a, *(const u64 *)b);
}

static inline void *index_get(const struct index *index, u64 key)
{
	void **node = tfind(&key, &index->root, index_order);

	return node ? *node : NULL;
}

/* Returns the object that had its number, or NULL. */
static inline void *index_put(struct index *index, void *object)
{
	void **node = must(tsearch(object, &index->root, index_order));
	void *old = *node;

	*node = object;
	return old == object ? NULL : old;
}

static inline void index_remove(struct index *index, u64 key)
{
	tdelete(&key, &index->root, index_order);
}

static inline void index_clear(struct index *index, void (*release)(void *object))
{
	tdestroy(index->root, release);
	index->root = NULL;
}

#endif
