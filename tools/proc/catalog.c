// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "catalog.h"
#include "proc.h"
#include "util/jsonl.h"
#include "util/text.h"

static struct list *list_for(struct marker *marker, const struct record *record)
{
	if (record_is(record, "site"))
		return &marker->sites;
	if (record_is(record, "probe"))
		return &marker->probes;
	if (record_is(record, "mismatch"))
		return &marker->mismatches;
	return record_is(record, "problem") ? &marker->problems : NULL;
}

static int by_name(const void *a, const void *b)
{
	const struct marker *first = a, *second = b;

	return strcmp(first->name, second->name);
}

static int kind_order(const struct record *site)
{
	static const char *const kinds[] = { "event", "start", "step", "end", "cancel" };
	size_t order = 0;

	while (order < ARRAY_SIZE(kinds) && !site_is(site, kinds[order]))
		order++;
	return order;
}

static int by_kind_and_place(const void *a, const void *b)
{
	return kind_order(a) - kind_order(b) ?:
	       strcmp(record_text(a, "file"), record_text(b, "file")) ?:
	       ORDER(record_integer(a, "line"), record_integer(b, "line"));
}

static void read_records(struct catalog *catalog, FILE *file)
{
	struct marker *marker;
	struct record *record;

	*catalog = (struct catalog){};
	while ((record = record_read(file))) {
		const char *name = record_text(record, "name");

		list_add(&catalog->records, record);
		if (!list_for(&(struct marker){}, record))
			continue;
		marker = map_get(&catalog->markers, name);
		if (!marker) {
			marker = xzalloc(sizeof(*marker));
			marker->name = name;
			map_add(&catalog->markers, name, marker);
		}
		list_add(list_for(marker, record), record);
	}
	list_sort(&catalog->markers.values, by_name);
	list_for_each(marker, &catalog->markers.values)
		list_sort(&marker->sites, by_kind_and_place);
}

void catalog_load(struct catalog *catalog)
{
	FILE *file = proc_open("markers", "r");

	read_records(catalog, file);
	fclose(file);
}

static void free_marker(void *item)
{
	struct marker *marker = item;

	list_clear(&marker->sites, NULL);
	list_clear(&marker->probes, NULL);
	list_clear(&marker->mismatches, NULL);
	list_clear(&marker->problems, NULL);
	free(marker);
}

void catalog_clear(struct catalog *catalog)
{
	map_clear(&catalog->markers, free_marker);
	list_clear(&catalog->records, free);
}

/* A leading _ is part of it. */
char *name_prefix(const char *name)
{
	return xstrndup(name, *name ? 1 + strcspn(name + 1, "_") : 0);
}

static bool role_matches(const char *name, const char *role, const char *glob)
{
	char *point __autofree = xasprintf("%s_%s", name, role);

	return !fnmatch(glob, point, 0);
}

bool name_matches(const char *name, bool is_interval, const char *glob)
{
	return !fnmatch(glob, name, 0) ||
	       (is_interval && role_matches(name, "start", glob) && role_matches(name, "end", glob));
}

bool marker_matches(const struct marker *marker, const char *glob)
{
	return name_matches(marker->name, marker_site(marker, "start") || marker_site(marker, "end"),
			    glob);
}

bool marker_point_matches(const struct marker *marker, const char *glob)
{
	const struct record *site;

	list_for_each(site, &marker->sites)
		if (!fnmatch(glob, record_text(site, "point"), 0))
			return true;
	return false;
}

bool marker_concerns(const struct marker *marker, const char *glob)
{
	char *as_start __autofree = marker->problems.count ? xasprintf("%s_start", glob) : NULL;

	return marker_matches(marker, glob) || marker_point_matches(marker, glob) ||
	       (as_start && marker_matches(marker, as_start));
}

bool catalog_matches(const struct catalog *catalog, const char *glob)
{
	const struct marker *marker;

	list_for_each(marker, &catalog->markers.values)
		if (marker->sites.count && marker_matches(marker, glob))
			return true;
	return false;
}

const struct record *marker_site(const struct marker *marker, const char *kind)
{
	const struct record *site;

	list_for_each(site, &marker->sites)
		if (site_is(site, kind))
			return site;
	return NULL;
}

bool marker_is_paired(const struct marker *marker)
{
	const struct record *probe;

	list_for_each(probe, &marker->probes)
		if (record_integer(probe, "intervals"))
			return true;
	return false;
}

bool site_is(const struct record *site, const char *kind)
{
	return !strcmp(record_text(site, "kind"), kind);
}

char *site_place(const struct record *site)
{
	char *place __autofree = xasprintf("%s:%s", record_text(site, "file"),
					   record_text(site, "line"));

	return text_safe(place);
}

void site_set_json(struct json_object *object, const struct record *site)
{
	jsonl_set_text(object, "module", record_text(site, "module"));
	jsonl_set_text(object, "file", record_text(site, "file"));
	jsonl_set_integer(object, "line", record_integer(site, "line"));
}
