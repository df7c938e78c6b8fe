// SPDX-License-Identifier: GPL-2.0
/* Probes: match them to markers, hook them on, and take them off again. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/glob.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core.h"
#include "format.h"
#include "interval.h"

enum probe_state {
	PROBE_UNREGISTERED,
	PROBE_RUNNING,
	PROBE_STOPPING,
	PROBE_STOPPED,
};

static LIST_HEAD(probes);
static u64 last_serial;

static bool probe_pairs(const struct marker_probe *probe)
{
	return probe->start || probe->step || probe->end || probe->abandon;
}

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

static bool marker_matches(const struct marker_probe *probe, const struct marker *marker)
{
	const struct marker_point *point;
	const char *pattern = probe->pattern;

	/* Most names already differ in the pattern's literal start. */
	if (strncmp(pattern, marker->name, min(strcspn(pattern, "*?[\\"), strlen(marker->name))))
		return false;
	marker_for_each_live_point(point, marker) {
		if (marker->interval && probe_pairs(probe))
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

static void free_saved(struct marker_probe *probe)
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
	bool pairs = marker->interval && probe_pairs(probe);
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
static int attach(struct marker_probe *probe, struct marker *marker)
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

/* @marker has new sites. */
int marker_attach_all(struct marker *marker)
{
	struct marker_probe *probe;
	int err = 0;

	list_for_each_entry(probe, &probes, node)
		if (!err && probe->state == PROBE_RUNNING && marker_matches(probe, marker))
			err = attach(probe, marker);
	marker_arm(marker);
	return err;
}

/* Return: NULL, or why @probe cannot be registered. */
static const char *check_probe(struct marker_probe *probe)
{
	struct marker_field fields[MARKER_MAX_ARGS];
	const struct marker_field *field;
	struct marker_format format;
	const char *why;

	if (probe->state != PROBE_UNREGISTERED)
		return "it is already registered";
	if (!probe->pattern || !*probe->pattern || strlen(probe->pattern) > MARKER_PATTERN_MAX)
		return "it needs a pattern of 1 to " __stringify(MARKER_PATTERN_MAX) " characters";
	if (!probe->hit && !probe_pairs(probe))
		return "it has no callback";
	if (probe->saved_size > MARKER_SAVED_MAX)
		return "saved_size is over " __stringify(MARKER_SAVED_MAX);
	if (!probe->format)
		return NULL;

	why = marker_format_parse(&format, probe->format, fields);
	if (why)
		return why;
	marker_for_each_field(field, &format)
		if (field->type == MARKER_TEXT && field->conversion == 'p')
			return "a %p extension arrives as text: write %s in the probe's format";
	probe->signature = format.signature;
	return NULL;
}

static int start_probe(struct marker_probe *probe, struct module *owner)
{
	struct marker *marker;
	int err = 0;

	probe->state = PROBE_RUNNING;
	probe->owner = owner;
	INIT_LIST_HEAD(&probe->links);
	list_add_tail(&probe->node, &probes);
	list_for_each_entry(marker, &marker_list, node) {
		if (!marker_matches(probe, marker))
			continue;
		err = attach(probe, marker);
		marker_arm(marker);
		if (err)
			break;
	}
	return err;
}

/*
 * Ends come off first and starts last. A newer probe's serial in a slot would
 * otherwise bring this one the end of an interval whose beginning it missed.
 */
static void unhook(struct marker_link *link)
{
	struct marker_hook *hook;
	int kind;

	for (kind = MARKER_CANCEL; kind >= MARKER_EVENT; kind--) {
		list_for_each_entry(hook, &link->hooks, link_node)
			if (hook->point->kind == kind)
				hlist_del_rcu(&hook->point_node);
		/* Pairs with slot_publish() or slot_release(), and the cmpxchg() that follows it. */
		smp_wmb();
	}
	list_del_rcu(&link->marker_node);
	marker_arm_without_solo(link->marker);
}

/* One grace period, however many probes and markers there are. */
static void stop_probes(struct marker_probe *const *list, int nr)
{
	bool hooked = false, orphans = false;
	struct marker_link *link;
	int i;

	for (i = 0; i < nr; i++) {
		if (list[i]->state != PROBE_RUNNING)
			continue;
		list[i]->state = PROBE_STOPPING;
		hooked |= !list_empty(&list[i]->links);
		list_for_each_entry(link, &list[i]->links, probe_node)
			unhook(link);
	}
	if (hooked)
		synchronize_rcu();
	for (i = 0; i < nr; i++) {
		if (list[i]->state != PROBE_STOPPING)
			continue;
		list[i]->state = PROBE_STOPPED;
		list_for_each_entry(link, &list[i]->links, probe_node) {
			marker_arm(link->marker);
			orphans |= link->pairs && !link->marker->measured;
		}
	}
	if (orphans)
		marker_abandon_orphans();
}

static void free_link(struct marker_link *link)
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

static void remove_probes(struct marker_probe *const *list, int nr)
{
	struct marker_link *link, *next;

	stop_probes(list, nr);
	while (nr--) {
		struct marker_probe *probe = list[nr];

		if (probe->state == PROBE_UNREGISTERED)
			continue;
		list_for_each_entry_safe(link, next, &probe->links, probe_node)
			free_link(link);
		free_saved(probe);
		list_del(&probe->node);
		probe->state = PROBE_UNREGISTERED;
	}
}

/* Register all of @list, or none. */
int __marker_probes_register(struct marker_probe *const *list, int nr, struct module *owner)
{
	int err = 0, started = 0;

	mutex_lock(&marker_mutex);
	while (!err && started < nr) {
		struct marker_probe *probe = list[started];
		const char *why = check_probe(probe);

		if (why) {
			pr_err("probe %s of %s: %s\n", probe->name ?: "", marker_owner_name(owner), why);
			err = -EINVAL;
		} else {
			err = start_probe(probe, owner);
			started++;
		}
	}
	if (err)
		remove_probes(list, started);
	mutex_unlock(&marker_mutex);
	return err;
}
EXPORT_SYMBOL_GPL(__marker_probes_register);

/**
 * marker_probes_unregister - disconnect several probes in one grace period
 * @list: the probes
 * @nr: how many
 */
void marker_probes_unregister(struct marker_probe *const *list, int nr)
{
	mutex_lock(&marker_mutex);
	remove_probes(list, nr);
	mutex_unlock(&marker_mutex);
}
EXPORT_SYMBOL_GPL(marker_probes_unregister);

/**
 * marker_probe_stop - end a probe's callbacks, but keep its links to be read
 * @probe: a probe, which must still be unregistered
 */
void marker_probe_stop(struct marker_probe *probe)
{
	mutex_lock(&marker_mutex);
	stop_probes(&probe, 1);
	mutex_unlock(&marker_mutex);
}
EXPORT_SYMBOL_GPL(marker_probe_stop);

/* A module that leaves with a probe registered would take the kernel down at the next hit. */
void marker_unregister_strays(struct module *owner)
{
	struct marker_probe *probe, *next;

	mutex_lock(&marker_mutex);
	list_for_each_entry_safe(probe, next, &probes, node) {
		if (probe->owner != owner)
			continue;
		pr_notice("%s left without unregistering its probe %s\n", module_name(owner),
			  probe->name ?: "");
		remove_probes(&probe, 1);
	}
	mutex_unlock(&marker_mutex);
}
