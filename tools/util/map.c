// SPDX-License-Identifier: GPL-2.0
#include <json-c/linkhash.h>

#include "map.h"

void *map_get(const struct map *map, const char *key)
{
	void *value = NULL;

	if (map->table)
		lh_table_lookup_ex(map->table, key, &value);
	return value;
}

static void free_key(struct lh_entry *entry)
{
	free(lh_entry_k(entry));
}

void map_add(struct map *map, const char *key, void *value)
{
	if (!map->table)
		map->table = must(lh_kchar_table_new(8, free_key));
	if (lh_table_insert(map->table, xstrdup(key), value))
		die("out of memory");
	list_add(&map->values, value);
}

void map_keep(struct map *map, bool (*keep)(void *value, void *context), void *context)
{
	struct lh_entry *entry, *next;

	if (!map->table)
		return;
	map->values.count = 0;
	lh_foreach_safe(map->table, entry, next) {
		if (keep(lh_entry_v(entry), context))
			list_add(&map->values, lh_entry_v(entry));
		else
			lh_table_delete_entry(map->table, entry);
	}
}

void map_clear(struct map *map, void (*release)(void *value))
{
	if (map->table)
		lh_table_free(map->table);
	map->table = NULL;
	list_clear(&map->values, release);
}
