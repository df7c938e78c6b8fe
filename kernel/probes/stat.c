// SPDX-License-Identifier: GPL-2.0
/* The life and the memory of a stat probe. */
#include <linux/slab.h>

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
	name->number = ++stat->nr_names << (STAT_MAX_BY * STAT_TYPE_BITS);
	marker_session_add_name(link, &name->common);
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

static int stat_check(const struct session *session, struct line_error *error)
{
	const struct stat_options *options = &to_stat(session)->options;
	int err = 0, i;

	for (i = 0; !err && i < options->nr_by; i++)
		err = marker_field_check(&options->by[i], &session->known, error);
	if (!err && options->has_value)
		err = marker_field_check(&options->value, &session->known, error);
	return err;
}

static int stat_start(struct session *session, struct line *line)
{
	struct marker_stat *stat = to_stat(session);
	struct stat_options *options = &stat->options;
	int err = marker_stat_options_parse(line, options, &session->where);

	if (!err && options->nr_by)
		err = alloc_groups(&stat->groups, options->groups,
				   1 + options->nr_by * STAT_TEXT_WORDS,
				   options->has_value ? VALUE_ROW : NS_ROW, line->error);
	if (!err && options->steps)
		err = alloc_groups(&stat->steps, options->groups, STAT_STEP_WORDS, NS_ROW,
				   line->error);
	if (err)
		return err;

	session->probe = (struct marker_probe){
		.name = "stat",
		.saved_size = marker_stat_saved_size(stat),
		.hit = marker_stat_hit,
		.step = options->steps ? marker_stat_step : NULL,
		.end = marker_stat_end,
		.abandon = marker_stat_abandon,
		.attach = stat_attach,
		.detach = stat_detach,
		.connect = marker_stat_connect,
		.disconnect = marker_stat_disconnect,
	};
	err = marker_session_attach(session, line->error);
	stat->began_ns = ktime_get_ns();
	return err;
}

static void stat_stop(struct session *session)
{
	struct marker_stat *stat = to_stat(session);

	stat->stopped_ns = stat->stopped_ns ?: ktime_get_ns();
	marker_probe_stop(&session->probe);
}

static void stat_free(struct session *session)
{
	marker_groups_free(&to_stat(session)->groups);
	marker_groups_free(&to_stat(session)->steps);
}

const struct session_ops marker_stat_session = {
	.size = sizeof(struct marker_stat),
	.start = stat_start,
	.check = stat_check,
	.stop = stat_stop,
	.show_header = marker_stat_show_header,
	.show = marker_stat_show,
	.free = stat_free,
};
