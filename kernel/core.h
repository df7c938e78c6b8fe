/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of marker.ko that may sleep share. */
#ifndef MARKER_CORE_H
#define MARKER_CORE_H

#include <linux/marker_probe.h>
#include <linux/mutex.h>

/*
 * Guards markers, points, sources, probes, links and hooks. It nests inside
 * event_mutex and the tracepoint notifier's mutex, and outside cpus_read_lock().
 * A firing marker reads links and hooks with preemption off, as an RCU reader.
 */
extern struct mutex marker_mutex;

extern struct list_head marker_list;
extern struct list_head marker_modules;

/* A site that does not do what its author probably meant. */
struct marker_problem {
	struct list_head node;
	const char *name;	/* these two point into the module */
	const char *file;
	u32 line;
	char text[];
};

/* A module that has sites, or the kernel itself. */
struct marker_module {
	struct list_head node;
	struct module *module;
	struct list_head sources;
	struct list_head problems;
	int error;
};

static inline const char *marker_owner_name(struct module *module)
{
	return module ? module_name(module) : "vmlinux";
}

static inline bool marker_probe_pairs(const struct marker_probe *probe)
{
	return probe->start || probe->step || probe->end || probe->abandon;
}

static inline bool marker_point_is_live(const struct marker_point *point)
{
	return !list_empty(&point->sources);
}

/* Return: the first live point of @marker after @node, or NULL. */
static inline struct marker_point *marker_next_live_point(const struct marker *marker,
							  const struct list_head *node)
{
	struct list_head *next;

	for (next = node->next; next != &marker->points; next = next->next)
		if (marker_point_is_live(list_entry(next, struct marker_point, node)))
			return list_entry(next, struct marker_point, node);
	return NULL;
}

#define marker_for_each_live_point(point, marker)				\
	for (point = marker_next_live_point(marker, &(marker)->points); point;	\
	     point = marker_next_live_point(marker, &point->node))

/* names.c */
struct marker_point *marker_point_get(const char *name, size_t name_len, enum marker_kind kind,
				      bool keyed, const char *step,
				      const struct marker_format *format);
struct marker_source *marker_source_get(struct marker_point *point, const char *module,
					const char *file);
void marker_source_put(struct marker_source *source);
const char *marker_kind_name(enum marker_kind kind);
void marker_names_free(void);

/* sites.c */
int marker_sites_init(void);
void marker_sites_exit(void);

/* link.c */
bool marker_probe_matches(const struct marker_probe *probe, const struct marker *marker);
bool marker_link_wants(const struct marker_link *link, const struct marker_point *point);
bool marker_probe_fits(const struct marker_probe *probe, const struct marker_point *point);
int marker_attach(struct marker_probe *probe, struct marker *marker);
void marker_unhook(struct marker_link *link);
void marker_link_free(struct marker_link *link);
void marker_free_saved(struct marker_probe *probe);

/* probe.c */
int marker_attach_all(struct marker *marker);
void marker_unregister_strays(struct module *owner);

/* arm.c */
void marker_arm(struct marker *marker);
void marker_arm_without_solo(struct marker *marker);

#endif
