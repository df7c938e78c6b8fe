// SPDX-License-Identifier: GPL-2.0
/* /proc/marker/markers and /proc/marker/prefixes. */
#include <linux/slab.h>
#include <linux/sort.h>

#include "core.h"
#include "proc.h"

static void show_field(struct seq_file *m, const struct marker_field *field)
{
	static const char *const types[] = {
		[MARKER_SIGNED] = "s", [MARKER_UNSIGNED] = "u", [MARKER_POINTER] = "ptr",
		[MARKER_TEXT] = "text", [MARKER_BYTES] = "bytes",
	};

	seq_printf(m, "%s:%s", field->name, types[field->type]);
	if (field->type == MARKER_SIGNED || field->type == MARKER_UNSIGNED)
		seq_printf(m, "%d", 8 * field->size);
}

static void show_site(struct seq_file *m, const struct marker_source *source)
{
	const struct marker_point *point = source->point;
	const struct marker_field *field;

	seq_printf(m, "site name=%s kind=%s point=%s", point->marker->name,
		   marker_kind_name(point->kind), point->name);
	if (point->keyed)
		seq_puts(m, " keyed=1");
	if (point->kind == MARKER_STEP)
		seq_printf(m, " step=%s", point->role);
	marker_show_source(m, source);
	marker_show_text(m, "format", point->format.text);
	marker_for_each_field(field, &point->format) {
		seq_puts(m, field == point->format.fields ? " fields=" : ",");
		show_field(m, field);
	}
	seq_putc(m, '\n');
}

static void show_probe(struct seq_file *m, const char *record, const struct marker_link *link)
{
	seq_printf(m, "%s name=%s", record, link->marker->name);
	marker_show_text(m, "probe", link->probe->name ?: "");
	marker_show_text(m, "module", marker_owner_name(link->probe->owner));
	marker_show_text(m, "pattern", link->probe->pattern);
}

static void show_link(struct seq_file *m, const struct marker_link *link)
{
	const struct marker_point *point;

	if (link->active) {
		show_probe(m, "probe", link);
		seq_printf(m, " intervals=%d\n", link->pairs);
	}
	marker_for_each_live_point(point, link->marker) {
		if (marker_probe_fits(link->probe, point) || !marker_link_wants(link, point))
			continue;
		show_probe(m, "mismatch", link);
		marker_show_text(m, "probe_format", link->probe->format);
		seq_printf(m, " point=%s", point->name);
		marker_show_text(m, "format", point->format.text);
		seq_putc(m, '\n');
	}
}

static void show_marker(struct seq_file *m, const struct marker *marker)
{
	const struct marker_source *source;
	const struct marker_point *point;
	const struct marker_link *link;
	bool live = false;

	list_for_each_entry(point, &marker->points, node) {
		list_for_each_entry(source, &point->sources, node) {
			show_site(m, source);
			live = true;
		}
	}
	list_for_each_entry(link, &marker->links, marker_node)
		if (live)
			show_link(m, link);
}

static void show_problems(struct seq_file *m, const struct marker_module *owner)
{
	const struct marker_problem *problem;

	list_for_each_entry(problem, &owner->problems, node) {
		seq_puts(m, "problem");
		marker_show_text(m, "name", problem->name);
		marker_show_text(m, "module", marker_owner_name(owner->module));
		marker_show_text(m, "file", problem->file);
		seq_printf(m, " line=%u", problem->line);
		marker_show_text(m, "text", problem->text);
		seq_putc(m, '\n');
	}
}

static int show_markers(struct seq_file *m, void *unused)
{
	const struct marker_module *owner;
	const struct marker *marker;

	mutex_lock(&marker_mutex);
	list_for_each_entry(marker, &marker_list, node)
		if (!seq_has_overflowed(m))
			show_marker(m, marker);
	list_for_each_entry(owner, &marker_modules, node)
		show_problems(m, owner);
	mutex_unlock(&marker_mutex);
	return 0;
}

static const char *source_name(const struct marker_source *source)
{
	return source->point->marker->name;
}

static int prefix_len(const char *name)
{
	return 1 + strcspn(name + 1, "_");
}

static int compare_prefixes(const struct marker_source *a, const struct marker_source *b)
{
	int len_a = prefix_len(source_name(a)), len_b = prefix_len(source_name(b));

	return strncmp(source_name(a), source_name(b), min(len_a, len_b)) ?: len_a - len_b;
}

#define source_at(pointer) (*(const struct marker_source *const *)(pointer))

static int by_prefix_and_name(const void *a, const void *b)
{
	return compare_prefixes(source_at(a), source_at(b)) ?:
	       strcmp(source_name(source_at(a)), source_name(source_at(b)));
}

static int by_module(const void *a, const void *b)
{
	return strcmp(source_at(a)->module, source_at(b)->module);
}

/* @sources share a prefix, and are sorted by name. */
static void show_prefix(struct seq_file *m, const struct marker_source **sources, size_t nr)
{
	const char *name = source_name(sources[0]);
	size_t names = 1, i;

	for (i = 1; i < nr; i++)
		names += !!by_prefix_and_name(&sources[i - 1], &sources[i]);
	seq_printf(m, "prefix name=%.*s markers=%zu modules=", prefix_len(name), name, names);
	sort(sources, nr, sizeof(*sources), by_module, NULL);
	for (i = 0; i < nr; i++)
		if (!i || by_module(&sources[i - 1], &sources[i]))
			seq_printf(m, "%s%s", i ? "," : "", sources[i]->module);
	seq_putc(m, '\n');
}

/* Return: the number of sites. They are listed in @sources, unless that is NULL. */
static size_t collect_sources(const struct marker_source **sources)
{
	const struct marker_source *source;
	const struct marker_module *owner;
	size_t nr = 0;

	list_for_each_entry(owner, &marker_modules, node) {
		list_for_each_entry(source, &owner->sources, module_node) {
			if (sources)
				sources[nr] = source;
			nr++;
		}
	}
	return nr;
}

static int show_prefixes(struct seq_file *m, void *unused)
{
	const struct marker_source **sources;
	size_t nr, first, end;

	mutex_lock(&marker_mutex);
	sources = kvmalloc_array(collect_sources(NULL), sizeof(*sources), GFP_KERNEL);
	nr = sources ? collect_sources(sources) : 0;
	mutex_unlock(&marker_mutex);
	if (!sources)
		return -ENOMEM;

	sort(sources, nr, sizeof(*sources), by_prefix_and_name, NULL);
	for (first = 0; first < nr; first = end) {
		for (end = first + 1; end < nr && !compare_prefixes(sources[first], sources[end]);)
			end++;
		show_prefix(m, sources + first, end - first);
	}
	kvfree(sources);
	return 0;
}

int marker_list_init(void)
{
	return marker_proc_add_single("markers", show_markers) ?:
	       marker_proc_add_single("prefixes", show_prefixes);
}
