/* SPDX-License-Identifier: GPL-2.0 */
/* A hash table from strings to pointers, which also lists its values. */
#ifndef KMARK_UTIL_MAP_H
#define KMARK_UTIL_MAP_H

#include "util.h"

/* All zeroes is an empty one. */
struct map {
	struct lh_table *table;
	struct list values;	/* in the order of adding; may be sorted */
};

void *map_get(const struct map *map, const char *key);
/* @key, which is copied, must be new. */
void map_add(struct map *map, const char *key, void *value);
/* As list_keep(). The values that stay are in the order of adding again. */
void map_keep(struct map *map, bool (*keep)(void *value, void *context), void *context);
void map_clear(struct map *map, void (*release)(void *value));

#endif
