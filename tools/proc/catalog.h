/* SPDX-License-Identifier: GPL-2.0 */
/* The markers that exist now, from /proc/marker/markers. */
#ifndef KMARK_PROC_CATALOG_H
#define KMARK_PROC_CATALOG_H

#include "record.h"
#include "util/map.h"

/* All that bears one name. The lists hold records, as Documentation/proc.rst has them. */
struct marker {
	const char *name;
	struct list sites, probes, mismatches, problems;
};

struct catalog {
	struct map markers;	/* its values are sorted by name */
	struct list records;
};

void catalog_load(struct catalog *catalog);
void catalog_clear(struct catalog *catalog);

/* The prefix that the kernel files @name under, for the caller to free. */
char *name_prefix(const char *name);
/* As the kernel selects: by NAME, or by both NAME_start and NAME_end. */
bool name_matches(const char *name, bool is_interval, const char *glob);
bool marker_matches(const struct marker *marker, const char *glob);
/* Whether @glob matches any one point, such as NAME_start. */
bool marker_point_matches(const struct marker *marker, const char *glob);
/* Either, or it is a near miss for the start of an interval that @glob matches. */
bool marker_concerns(const struct marker *marker, const char *glob);
/* Whether any marker matches, among those with a site. */
bool catalog_matches(const struct catalog *catalog, const char *glob);
/* The first site of @kind ("event", "start", "step", "end" or "cancel"), or NULL. */
const struct record *marker_site(const struct marker *marker, const char *kind);
/* Whether a probe makes its starts and ends pair. */
bool marker_is_paired(const struct marker *marker);

bool site_is(const struct record *site, const char *kind);
/* "FILE:LINE" of any record that has them, safe to print, for the caller to free. */
char *site_place(const struct record *site);
/* Sets "module", "file" and "line" in @object. */
void site_set_json(struct json_object *object, const struct record *site);

#endif
