// SPDX-License-Identifier: GPL-2.0
/* One probe on one marker: whether they match, and the link and hooks between them. */
#include <linux/glob.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core.h"
#include "interval.h"

static u64 last_serial;

static bool matches_role(const char *pattern, const char *name, const char *role)
{
	char full[MARKER_NAME_MAX + sizeof("_start")];

	snprintf(full, sizeof(full), "%s_%s", name, role);
	return glob_match(pattern, full);
}

static bool point_matches(const struct marker_probe *probe, const struct marker_point *point)
{
	return glob_match(probe->pattern, point->marker->name) ||
	       (point->kind != MARKER_EVENT && glob_match(probe->pattern, point->name));
}

bool marker_probe_matches(const struct marker_probe *probe, const struct marker *marker)
{
	const struct marker_point *point;
	const char *pattern = probe->pattern;

	if (probe->only)
		return probe->only == marker;
	/* Most names already differ in the pattern's literal start. */
	if (strncmp(pattern, marker->name, min(strcspn(pattern, "*?[\\"), strlen(marker->name))))
		return false;
	marker_for_each_live_point(point, marker) {
		if (marker->interval && marker_probe_pairs(probe))
			return glob_match(pattern, marker->name) ||
			       (matches_role(pattern, marker->name, "start") &&
				matches_role(pattern, marker->name, "end"));
		if (probe->hit && point_matches(probe, point))
			return true;
	}
	return false;
}

/* Whether @point is one to which the link's probe applies its format. */
bool marker_link_wants(const struct marker_link *link, const struct marker_point *point)
{
	return link->pairs ? point->kind == MARKER_START : point_matches(link->probe, point);
}

bool marker_probe_fits(const struct marker_probe *probe, const struct marker_point *point)
{
	return !probe->format || probe->signature == point->format.signature;
}

static struct hlist_head *hook_list(struct marker_point *point, const struct marker_point *start)
{
	return start ? &point->interval_hooks : &point->hit_hooks;
}

static struct marker_hook *find_hook(const struct marker_link *link, struct marker_point *point,
				     const struct marker_point *start)
{
	struct marker_hook *hook;

	hlist_for_each_entry(hook, hook_list(point, start), point_node)
		if (hook->link == link && hook->start == start)
			return hook;
	return NULL;
}

static notrace void ignore(const struct marker_hook *hook, const struct marker_interval *interval,
			   const u64 *args, u64 ns)
{
}

/* A probe that has no use for steps gets hooks on them all the same, for the solo handlers. */
static bool is_connected(const struct marker_hook *hook)
{
	return !hook->start || hook->point->kind != MARKER_STEP || hook->link->probe->step;
}

/* Return: a hook that is not yet on its point, NULL if the probe declines, or an error. */
static struct marker_hook *new_hook(struct marker_link *link, const struct marker_point *point,
				    const struct marker_point *start, u64 serial)
{
	struct marker_hook *hook = kzalloc(sizeof(*hook), GFP_KERNEL);
	const struct marker_probe *probe = link->probe;
	int err;

	if (!hook)
		return ERR_PTR(-ENOMEM);
	hook->link = link;
	hook->point = point;
	hook->start = start;
	hook->data = link->data;
	hook->serial = serial;
	hook->counts = link->counts;
	hook->seed = link->marker->seed;
	hook->saved = probe->saved;
	hook->saved_size = ALIGN(probe->saved_size, 8);
	hook->held = link->marker->held;
	if (!start)
		hook->hit = probe->hit;
	else if (point == start)
		hook->started = probe->start;
	else
		hook->timed = point->kind == MARKER_STEP ? probe->step : probe->end;
	if (start && point != start && !hook->timed) {
		hook->timed = ignore;
		hook->ignores_copies = true;
	}

	err = probe->connect && is_connected(hook) ? probe->connect(hook) : 0;
	if (err) {
		kfree(hook);
		return err < 0 ? ERR_PTR(err) : NULL;
	}
	list_add_tail(&hook->link_node, &link->hooks);
	return hook;
}

static int add_hook(struct marker_link *link, struct marker_point *point,
		    const struct marker_point *start, u64 serial)
{
	struct marker_hook *hook;

	if (find_hook(link, point, start))
		return 0;
	hook = new_hook(link, point, start, serial);
	if (!IS_ERR_OR_NULL(hook))
		hlist_add_head_rcu(&hook->point_node, hook_list(point, start));
	return PTR_ERR_OR_ZERO(hook);
}

/*
 * Hook the intervals that begin at @start. Its own hook goes on last, so that
 * whatever it sees start will find the others, and at the head of the list,
 * which so stays sorted by serial.
 */
static int hook_interval(struct marker_link *link, struct marker_point *start)
{
	struct marker_hook *hook = find_hook(link, start, start);
	struct marker_point *point;
	int err = 0;

	if (!hook)
		hook = new_hook(link, start, start, ++last_serial);
	if (IS_ERR_OR_NULL(hook))
		return PTR_ERR_OR_ZERO(hook);

	marker_for_each_live_point(point, link->marker) {
		bool wanted = point->kind == MARKER_END || point->kind == MARKER_STEP;

		if (!err && wanted && point->keyed == start->keyed)
			err = add_hook(link, point, start, hook->serial);
	}
	if (hlist_unhashed(&hook->point_node))
		hlist_add_head_rcu(&hook->point_node, &start->interval_hooks);
	return err;
}

static int alloc_saved(struct marker_probe *probe)
{
	unsigned int cpu;

	if (!probe->saved)
		probe->saved = kcalloc(nr_cpu_ids, sizeof(*probe->saved), GFP_KERNEL);
	if (!probe->saved)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		if (!probe->saved[cpu])
			probe->saved[cpu] = vzalloc_node(marker_nr_slots * ALIGN(probe->saved_size, 8),
							 cpu_to_node(cpu));
		if (!probe->saved[cpu])
			return -ENOMEM;
	}
	return 0;
}

void marker_free_saved(struct marker_probe *probe)
{
	unsigned int cpu;

	if (!probe->saved)
		return;
	for_each_possible_cpu(cpu)
		vfree(probe->saved[cpu]);
	kfree(probe->saved);
	probe->saved = NULL;
}

static struct marker_link *get_link(struct marker_probe *probe, struct marker *marker)
{
	bool pairs = marker->interval && marker_probe_pairs(probe);
	struct marker_link *link;
	int err = 0;

	list_for_each_entry(link, &marker->links, marker_node)
		if (link->probe == probe)
			return link;

	if (pairs)
		err = marker_table_alloc() ?: probe->saved_size ? alloc_saved(probe) : 0;
	link = err ? NULL : kzalloc(sizeof(*link), GFP_KERNEL);
	if (!link)
		return ERR_PTR(-ENOMEM);
	link->probe = probe;
	link->marker = marker;
	link->pairs = pairs;
	INIT_LIST_HEAD(&link->hooks);
	link->counts = alloc_percpu(struct marker_counts);
	err = !link->counts ? -ENOMEM : probe->attach ? probe->attach(link) : 0;
	if (err) {
		free_percpu(link->counts);
		kfree(link);
		return ERR_PTR(err);
	}
	list_add_tail(&link->probe_node, &probe->links);
	list_add_tail_rcu(&link->marker_node, &marker->links);
	return link;
}

static void activate(struct marker_link *link)
{
	if (link->active)
		return;
	WRITE_ONCE(link->active, true);
	marker_arm(link->marker);
}

/* Add the link and the hooks that @probe lacks on @marker. The caller then arms it. */
int marker_attach(struct marker_probe *probe, struct marker *marker)
{
	struct marker_link *link = get_link(probe, marker);
	struct marker_point *point;
	int err = 0;

	if (IS_ERR(link))
		return PTR_ERR(link);
	/* Even with no start, so that the ends are counted as unmatched. */
	if (link->pairs && !probe->format)
		activate(link);
	marker_for_each_live_point(point, marker) {
		if (err || !marker_link_wants(link, point) || !marker_probe_fits(probe, point))
			continue;
		activate(link);
		err = link->pairs ? hook_interval(link, point) : add_hook(link, point, NULL, 0);
	}
	/* Not before, or all that ends while the sites are patched would be unmatched. */
	WRITE_ONCE(link->counting, link->active);
	return err;
}

/*
 * One flag silences all of a link's hooks at once. Without it, a start could be
 * counted whose end is not, or an end be seen without its start or its steps.
 */
void marker_unhook(struct marker_link *link)
{
	struct marker_hook *hook;

	/* Solo handlers do not look at the flag. */
	marker_arm_without_solo(link->marker);
	WRITE_ONCE(link->counting, false);
	/* This and the barrier below pair with slot_publish() or slot_release(), and the next claim. */
	smp_wmb();
	WRITE_ONCE(link->stopped, true);
	smp_wmb();	/* see above */
	list_for_each_entry(hook, &link->hooks, link_node)
		hlist_del_rcu(&hook->point_node);
	list_del_rcu(&link->marker_node);
	marker_arm_without_solo(link->marker);
}

void marker_link_free(struct marker_link *link)
{
	const struct marker_probe *probe = link->probe;
	struct marker_hook *hook, *next;

	list_for_each_entry_safe(hook, next, &link->hooks, link_node) {
		if (probe->disconnect && is_connected(hook))
			probe->disconnect(hook);
		kfree(hook);
	}
	if (probe->detach)
		probe->detach(link);
	free_percpu(link->counts);
	kfree(link);
}
