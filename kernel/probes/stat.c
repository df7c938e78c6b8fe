// SPDX-License-Identifier: GPL-2.0
/* The life and the memory of a stat probe. */
#include <linux/slab.h>

#include "session.h"
#include "stat.h"

#define HITS_ROW	offsetof(struct stat_row, ns)
#define NS_ROW		offsetof(struct stat_row, negative)
#define VALUE_ROW	sizeof(struct stat_row)

static struct stat_row __percpu *alloc_row(size_t size)
{
	struct stat_row __percpu *row = __alloc_percpu(size, __alignof__(struct stat_row));

	if (row && size >= NS_ROW)
		marker_histogram_init(&row->ns);
	if (row && size >= VALUE_ROW) {
		marker_histogram_init(&row->negative);
		marker_histogram_init(&row->positive);
	}
	return row;
}

static void free_name(struct stat_name *name)
{
	free_percpu(name->rest);
	free_percpu(name->other_steps);
	free_percpu(name->counts);
	kfree(name);
}

static int stat_attach(struct marker_link *link)
{
	struct stat_name *name = kzalloc(sizeof(*name), GFP_KERNEL);
	struct marker_stat *stat = link_stat(link);
	bool interval = link->marker->interval, steps = interval && stat->options.steps;

	if (!name)
		return -ENOMEM;
	name->rest = alloc_row(stat->options.has_value ? VALUE_ROW : interval ? NS_ROW : HITS_ROW);
	name->other_steps = steps ? alloc_row(NS_ROW) : NULL;
	name->counts = alloc_percpu(struct stat_counts);
	if (!name->rest || !name->counts || (steps && !name->other_steps)) {
		free_name(name);
		return -ENOMEM;
	}
	name->link = link;
	link->data = name;

	mutex_lock(&stat->lock);
	name->number = ++stat->nr_names << (STAT_MAX_BY * STAT_TYPE_BITS);
	list_add_tail(&name->node, &stat->names);
	mutex_unlock(&stat->lock);
	return 0;
}

static void stat_detach(struct marker_link *link)
{
	free_name(link->data);
}

static int alloc_groups(struct groups *groups, unsigned int nr, unsigned int key_words,
			size_t row_size, struct line_error *error)
{
	int err = marker_check_memory(error, nr, "groups", row_size) ?:
		  marker_groups_alloc(groups, nr, key_words);
	unsigned int i;

	for (i = 0; !err && i < nr; i++) {
		group_at(groups, i)->row = alloc_row(row_size);
		if (!group_at(groups, i)->row)
			err = -ENOMEM;
	}
	return err;
}

/* Whether every field named suits some marker that has matched. */
int marker_stat_check(const struct marker_stat *stat, struct line_error *error)
{
	const struct stat_options *options = &stat->options;
	int err = 0, i;

	lockdep_assert_held(&stat->lock);
	for (i = 0; !err && i < options->nr_by; i++)
		err = marker_field_check(&options->by[i], &stat->known, error);
	if (!err && options->has_value)
		err = marker_field_check(&options->value, &stat->known, error);
	return err ?: marker_filter_check(&options->where, &stat->known, error);
}

static int start(struct marker_stat *stat, struct line *line)
{
	struct stat_options *options = &stat->options;
	int err = marker_stat_options_parse(line, options) ?:
		  marker_filter_resolve(&options->where, line->error);

	if (!err && options->nr_by)
		err = alloc_groups(&stat->groups, options->groups,
				   1 + options->nr_by * STAT_TEXT_WORDS,
				   options->has_value ? VALUE_ROW : NS_ROW, line->error);
	if (!err && options->steps)
		err = alloc_groups(&stat->steps, options->groups, STAT_STEP_WORDS, NS_ROW,
				   line->error);
	if (err)
		return err;

	stat->probe = (struct marker_probe){
		.name = "stat",
		.pattern = options->pattern,
		.saved_size = marker_stat_saved_size(options),
		.hit = marker_stat_hit,
		.step = options->steps ? marker_stat_step : NULL,
		.end = marker_stat_end,
		.abandon = marker_stat_abandon,
		.attach = stat_attach,
		.detach = stat_detach,
		.connect = marker_stat_connect,
		.disconnect = marker_stat_disconnect,
	};
	err = marker_probe_register(&stat->probe);
	if (err)
		return err;
	stat->began_ns = ktime_get_ns();

	mutex_lock(&stat->lock);
	err = marker_stat_check(stat, line->error);
	mutex_unlock(&stat->lock);
	return err;
}

/* Measure what the rest of @line asks for. Return: the stat, or an error. */
struct marker_stat *marker_stat_start(struct line *line)
{
	struct marker_stat *stat = kvzalloc(sizeof(*stat), GFP_KERNEL);
	int err;

	if (!stat)
		return ERR_PTR(-ENOMEM);
	mutex_init(&stat->lock);
	INIT_LIST_HEAD(&stat->names);
	err = start(stat, line);
	if (!err)
		return stat;
	marker_stat_free(stat);
	return ERR_PTR(err);
}

void marker_stat_stop(struct marker_stat *stat)
{
	stat->stopped_ns = stat->stopped_ns ?: ktime_get_ns();
	marker_probe_stop(&stat->probe);
}

/* Nobody may be showing it. */
void marker_stat_free(struct marker_stat *stat)
{
	marker_probe_unregister(&stat->probe);
	marker_groups_free(&stat->groups);
	marker_groups_free(&stat->steps);
	kvfree(stat);
}
