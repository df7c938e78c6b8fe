// SPDX-License-Identifier: GPL-2.0
/* Print a stat as records. */
#include <linux/slab.h>

#include "../compat.h"
#include "../proc.h"
#include "stat.h"

struct row_total {
	u64 hits;
	struct histogram_total ns;
	struct histogram_total negative;
	struct histogram_total positive;
};

struct printer {
	struct seq_file *m;
	const struct stat_options *options;
	const struct stat_name *name;
	struct row_total row;
	struct row_total all;
	char path[PATH_MAX];
};

#define for_each_group(group, list) \
	llist_for_each_entry(group, READ_ONCE((list)->first), node)

static bool is_interval(const struct printer *p)
{
	return p->name->common.link->marker->interval;
}

static void clear_row(const struct printer *p, struct row_total *total)
{
	total->hits = 0;
	if (is_interval(p))
		marker_histogram_clear(&total->ns);
	if (p->options->has_value) {
		marker_histogram_clear(&total->negative);
		marker_histogram_clear(&total->positive);
	}
}

/* Read @row into p->row, and add it to p->all. Return: its count. */
static u64 read_row(struct printer *p, const struct stat_row __percpu *row)
{
	clear_row(p, &p->row);
	if (p->options->has_value) {
		marker_histogram_read(&p->row.negative, &row->negative);
		marker_histogram_read(&p->row.positive, &row->positive);
		marker_histogram_merge(&p->all.negative, &p->row.negative);
		marker_histogram_merge(&p->all.positive, &p->row.positive);
	}
	if (is_interval(p)) {
		marker_histogram_read(&p->row.ns, &row->ns);
		marker_histogram_merge(&p->all.ns, &p->row.ns);
		return p->row.ns.count;
	}
	p->row.hits = marker_sum_cpus(row->hits);
	p->all.hits += p->row.hits;
	return p->row.hits;
}

static void begin_record(const struct printer *p, const char *type)
{
	seq_printf(p->m, "%s name=%s", type, p->name->common.link->marker->name);
}

static void end_with_row(const struct printer *p, const struct row_total *total)
{
	if (is_interval(p))
		marker_histogram_show_ns(p->m, &total->ns);
	else
		seq_printf(p->m, " count=%llu", total->hits);
	if (p->options->has_value)
		marker_histogram_show_value(p->m, &total->negative, &total->positive);
	seq_putc(p->m, '\n');
}

static void show_key(struct printer *p, const u64 *key)
{
	const u64 *word = key + 1;
	int i;

	for (i = 0; i < p->options->nr_by; i++) {
		char label[sizeof("key.") + sizeof(p->options->by[i].text)];

		snprintf(label, sizeof(label), "key.%s", p->options->by[i].text);
		switch (key[0] >> (i * STAT_TYPE_BITS) & GENMASK(STAT_TYPE_BITS - 1, 0)) {
		case MARKER_SIGNED:
			seq_printf(p->m, " %s=%lld", label, (s64)*word++);
			break;
		case MARKER_UNSIGNED:
			seq_printf(p->m, " %s=%llu", label, *word++);
			break;
		case MARKER_POINTER:
			seq_printf(p->m, " %s=\"%p\"", label, (void *)*word++);
			break;
		case MARKER_TEXT:
			marker_show_text(p->m, label, (const char *)word);
			word += strlen((const char *)word) / sizeof(*word) + 1;
			break;
		case STAT_TYPE_CGROUP:
			if (!*word)
				strscpy(p->path, "[interrupt]", sizeof(p->path));
			else if (!marker_cgroup_path(*word, p->path, sizeof(p->path)))
				snprintf(p->path, sizeof(p->path), "[removed %llu]", *word);
			marker_show_text(p->m, label, p->path);
			seq_printf(p->m, " id.%s=%llu", p->options->by[i].text, *word++);
			break;
		}
	}
}

static void show_groups(struct printer *p)
{
	const struct group *group;

	for_each_group(group, &p->name->groups) {
		if (!read_row(p, group->row))
			continue;
		begin_record(p, "group");
		show_key(p, group->key);
		end_with_row(p, &p->row);
	}
	if (read_row(p, p->name->rest)) {
		begin_record(p, "group");
		seq_puts(p->m, " other=1");
		end_with_row(p, &p->row);
	}
}

static void show_step(struct printer *p, const struct stat_row __percpu *row, const u64 *key)
{
	marker_histogram_clear(&p->row.ns);
	marker_histogram_read(&p->row.ns, &row->ns);
	if (!p->row.ns.count)
		return;
	begin_record(p, "step");
	if (key)
		seq_printf(p->m, " from=%s to=%s",
			   key[1] ? ((const struct marker_point *)key[1])->role : "start",
			   key[2] ? ((const struct marker_point *)key[2])->role : "end");
	else
		seq_puts(p->m, " other=1");
	marker_histogram_show_ns(p->m, &p->row.ns);
	seq_putc(p->m, '\n');
}

static void show_leaks(const struct printer *p)
{
	const struct marker_source *source;
	int i;

	for (i = 0; i < STAT_LEAK_SOURCES && (source = READ_ONCE(p->name->leaks[i])); i++) {
		begin_record(p, "leak");
		marker_show_source(p->m, source);
		seq_printf(p->m, " count=%llu\n", marker_sum_cpus(p->name->counts->leaks[i]));
	}
}

static void show_accounts(const struct printer *p, struct marker_counts *counts, u64 filtered)
{
	seq_printf(p->m, " filtered=%llu", filtered);
	if (!is_interval(p)) {
		seq_printf(p->m, " missed=%llu", counts->missed);
		return;
	}
	counts->lost_steps += marker_sum_cpus(p->name->counts->lost_steps);
	marker_show_counts(p->m, counts);
	seq_printf(p->m, " open=%llu", marker_still_open(counts, p->all.ns.count + filtered));
}

/* Move what was written since @middle in front of what was written from @first to there. */
static void rotate_output(struct seq_file *m, size_t first, size_t middle)
{
	size_t len = m->count - middle;

	seq_write(m, m->buf + middle, len);
	if (seq_has_overflowed(m))
		return;
	memmove(m->buf + first + len, m->buf + first, middle - first);
	m->count -= len;
	memcpy(m->buf + first, m->buf + m->count, len);
}

static void show_name(struct printer *p)
{
	size_t first = p->m->count, middle;
	const struct group *group;
	struct marker_counts counts;
	u64 filtered;

	/* Each row is read once, so that the groups add up to the name even under load. */
	clear_row(p, &p->all);
	if (p->options->nr_by)
		show_groups(p);
	else
		read_row(p, p->name->rest);
	filtered = marker_sum_cpus(p->name->counts->filtered);
	marker_link_counts(p->name->common.link, &counts);

	middle = p->m->count;
	begin_record(p, is_interval(p) ? "interval" : "event");
	show_accounts(p, &counts, filtered);
	end_with_row(p, &p->all);
	if (middle != first)
		rotate_output(p->m, first, middle);

	for_each_group(group, &p->name->steps)
		show_step(p, group->row, group->key);
	if (p->name->other_steps)
		show_step(p, p->name->other_steps, NULL);
	show_leaks(p);
}

void marker_stat_show_header(struct seq_file *m, const struct session *session)
{
	const struct marker_stat *stat = to_stat(session);

	seq_puts(m, "enabled");
	marker_show_text(m, "pattern", session->pattern);
	marker_show_text(m, "options", stat->options.text);
	seq_printf(m, " elapsed_ns=%llu\n", (stat->stopped_ns ?: ktime_get_ns()) - stat->began_ns);
}

int marker_stat_show(struct seq_file *m, struct session *session)
{
	struct printer *p = kvmalloc(sizeof(*p), GFP_KERNEL);

	if (!p)
		return -ENOMEM;
	p->m = m;
	p->options = &to_stat(session)->options;
	list_for_each_entry(p->name, &session->names, common.node) {
		if (seq_has_overflowed(m))
			break;
		show_name(p);
		cond_resched();
	}
	kvfree(p);
	return 0;
}
