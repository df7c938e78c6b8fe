// SPDX-License-Identifier: GPL-2.0
/* The life of a probe: register it, stop it, and unregister it. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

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

/* @marker has new sites. */
int marker_attach_all(struct marker *marker)
{
	struct marker_probe *probe;
	int err = 0;

	list_for_each_entry(probe, &probes, node)
		if (!err && probe->state == PROBE_RUNNING && marker_probe_matches(probe, marker))
			err = marker_attach(probe, marker);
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
	if (!probe->hit && !marker_probe_pairs(probe))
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

static int attach_and_arm(struct marker_probe *probe, struct marker *marker)
{
	int err = marker_attach(probe, marker);

	marker_arm(marker);
	return err;
}

static int start_probe(struct marker_probe *probe, struct module *owner)
{
	struct marker *marker;
	int err = 0;

	probe->state = PROBE_RUNNING;
	probe->owner = owner;
	INIT_LIST_HEAD(&probe->links);
	list_add_tail(&probe->node, &probes);
	if (probe->only)
		return attach_and_arm(probe, probe->only);
	list_for_each_entry(marker, &marker_list, node)
		if (!err && marker_probe_matches(probe, marker))
			err = attach_and_arm(probe, marker);
	return err;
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
			marker_unhook(link);
	}
	/* Expedited, since tracefs and perf take their events off one by one. */
	if (hooked)
		synchronize_rcu_expedited();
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

static void remove_probes(struct marker_probe *const *list, int nr)
{
	struct marker_link *link, *next;

	stop_probes(list, nr);
	while (nr--) {
		struct marker_probe *probe = list[nr];

		if (probe->state == PROBE_UNREGISTERED)
			continue;
		list_for_each_entry_safe(link, next, &probe->links, probe_node)
			marker_link_free(link);
		marker_free_saved(probe);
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
