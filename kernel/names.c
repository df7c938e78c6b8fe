// SPDX-License-Identifier: GPL-2.0
/*
 * Markers, points and sources. They stay until marker.ko leaves, so that slots
 * and records can point to them, and a module that returns gets its own back.
 */
#include <linux/hashtable.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "core.h"

DEFINE_MUTEX(marker_mutex);
LIST_HEAD(marker_list);
static DEFINE_HASHTABLE(markers_by_name, 11);

const char *marker_kind_name(enum marker_kind kind)
{
	static const char *const names[] = {
		[MARKER_EVENT] = "event",
		[MARKER_START] = "start",
		[MARKER_STEP] = "step",
		[MARKER_END] = "end",
		[MARKER_CANCEL] = "cancel",
	};

	return names[kind];
}

static void free_marker(struct marker *marker)
{
	free_percpu(marker->held);
	kfree(marker->name);
	kfree(marker);
}

static struct marker *get_marker(const char *name, size_t len, bool interval)
{
	u32 hash = full_name_hash(NULL, name, len);
	struct marker *marker;

	hash_for_each_possible(markers_by_name, marker, hash, hash)
		if (marker->interval == interval && !strncmp(marker->name, name, len) &&
		    !marker->name[len])
			return marker;

	marker = kzalloc(sizeof(*marker), GFP_KERNEL);
	if (!marker)
		return NULL;
	marker->name = kstrndup(name, len, GFP_KERNEL);
	marker->held = alloc_percpu(int);
	if (!marker->name || !marker->held) {
		free_marker(marker);
		return NULL;
	}
	marker->interval = interval;
	marker->seed = get_random_u32();
	INIT_LIST_HEAD(&marker->points);
	INIT_LIST_HEAD(&marker->links);
	list_add_tail(&marker->node, &marker_list);
	hash_add(markers_by_name, &marker->hash, hash);
	return marker;
}

static void free_point(struct marker_point *point)
{
	kfree(point->format.fields);
	kfree(point->format.text);
	kfree(point->name);
	kfree(point);
}

/* Return: the point with these properties, which is new if need be; NULL without memory. */
struct marker_point *marker_point_get(const char *name, size_t name_len, enum marker_kind kind,
				      bool keyed, const char *step,
				      const struct marker_format *format)
{
	struct marker *marker = get_marker(name, name_len, kind != MARKER_EVENT);
	const char *role = kind == MARKER_STEP ? step : marker_kind_name(kind);
	struct marker_point *point;

	if (!marker)
		return NULL;
	if (kind == MARKER_EVENT)
		role = "";
	list_for_each_entry(point, &marker->points, node)
		if (point->kind == kind && point->keyed == keyed && !strcmp(point->role, role) &&
		    !strcmp(point->format.text, format->text))
			return point;

	point = kzalloc(sizeof(*point), GFP_KERNEL);
	if (!point)
		return NULL;
	point->name = kasprintf(GFP_KERNEL, "%s%s%s", marker->name, *role ? "_" : "", role);
	point->format = *format;
	point->format.text = kstrdup(format->text, GFP_KERNEL);
	point->format.fields = kmemdup(format->fields, format->nr_fields * sizeof(*format->fields),
				       GFP_KERNEL);
	if (!point->name || !point->format.text || !point->format.fields) {
		free_point(point);
		return NULL;
	}
	point->marker = marker;
	point->role = point->name + strlen(point->name) - strlen(role);
	point->kind = kind;
	point->keyed = keyed;
	INIT_LIST_HEAD(&point->sources);
	INIT_LIST_HEAD(&point->old_sources);
	list_add_tail(&point->node, &marker->points);
	return point;
}

static void free_source(struct marker_source *source)
{
	kfree(source->module);
	kfree(source->file);
	kfree(source);
}

/* Return: a source of @point for a site to take; NULL without memory. */
struct marker_source *marker_source_get(struct marker_point *point, const char *module,
					const char *file)
{
	struct marker_source *source;

	list_for_each_entry(source, &point->old_sources, node) {
		if (!strcmp(source->module, module) && !strcmp(source->file, file)) {
			list_move_tail(&source->node, &point->sources);
			return source;
		}
	}

	source = kzalloc(sizeof(*source), GFP_KERNEL);
	if (!source)
		return NULL;
	source->module = kstrdup(module, GFP_KERNEL);
	source->file = kstrdup(file, GFP_KERNEL);
	if (!source->module || !source->file) {
		free_source(source);
		return NULL;
	}
	source->point = point;
	list_add_tail(&source->node, &point->sources);
	return source;
}

void marker_source_put(struct marker_source *source)
{
	source->site = NULL;
	list_move_tail(&source->node, &source->point->old_sources);
}

static int walk_interval(const struct marker_point *start, marker_visit_fn *visit)
{
	const struct marker_point *point;
	int err = visit(start, start);

	marker_for_each_live_point(point, start->marker)
		if (!err && point->keyed == start->keyed &&
		    (point->kind == MARKER_STEP || point->kind == MARKER_END))
			err = visit(point, start);
	return err;
}

/**
 * marker_walk_points - see the hooks that a probe would be offered, and arm nothing
 * @visit: gets each hook's point and start, under marker.ko's mutex
 *
 * Return: 0, or the first other result of @visit.
 */
int marker_walk_points(marker_visit_fn *visit)
{
	const struct marker_point *point;
	const struct marker *marker;
	int err = 0;

	mutex_lock(&marker_mutex);
	list_for_each_entry(marker, &marker_list, node) {
		marker_for_each_live_point(point, marker) {
			if (!err && point->kind == MARKER_EVENT)
				err = visit(point, NULL);
			else if (!err && point->kind == MARKER_START)
				err = walk_interval(point, visit);
		}
	}
	mutex_unlock(&marker_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(marker_walk_points);

/**
 * marker_point_is_loaded - whether any module that has a point is loaded now
 * @point: the point
 *
 * Return: the answer, which a module may change at any time.
 */
bool marker_point_is_loaded(const struct marker_point *point)
{
	return marker_point_is_live(point);
}
EXPORT_SYMBOL_GPL(marker_point_is_loaded);

void marker_names_free(void)
{
	struct marker_source *source, *next_source;
	struct marker_point *point, *next_point;
	struct marker *marker, *next_marker;

	list_for_each_entry_safe(marker, next_marker, &marker_list, node) {
		list_for_each_entry_safe(point, next_point, &marker->points, node) {
			list_for_each_entry_safe(source, next_source, &point->old_sources, node)
				free_source(source);
			free_point(point);
		}
		free_marker(marker);
	}
}
