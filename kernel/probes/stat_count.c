// SPDX-License-Identifier: GPL-2.0
/* What the stat probe does when a marker fires. */
#include <linux/slab.h>

#include "../solo.h"
#include "stat.h"

#define KEY_WORDS	(1 + STAT_MAX_BY * STAT_TEXT_WORDS)
#define SAVED_STEPS	31
#define PLAIN_MAX_BY	2

/* The options, bound to one end or event. Without options, a hook has just its row. */
struct plan {
	struct stat_name *name;
	struct groups *groups;
	const struct bound_test *where;
	u64 key0;
	u64 hash0;
	const struct operand *by_end;
	bool has_text_key;
	bool has_value;
	bool steps;
	struct operand by[STAT_MAX_BY];		/* without those that are missing */
	struct operand value;
	struct bound_test tests[];
};

/* With a filter, an interval's steps wait here until its end has passed. */
struct saved_steps {
	u64 nr;
	struct {
		const struct marker_point *to;
		u64 ns;
	} steps[SAVED_STEPS];
};

size_t marker_stat_saved_size(const struct marker_stat *stat)
{
	return stat->options.steps && stat->session.where.nr_tests ? sizeof(struct saved_steps) : 0;
}

notrace void marker_stat_hit(const struct marker_hook *hook, const u64 *args)
{
	struct stat_row __percpu *row = hook->percpu_data;

	this_cpu_inc(row->hits);
}

notrace void marker_stat_end(const struct marker_hook *hook,
			     const struct marker_interval *interval, const u64 *args, u64 ns)
{
	struct stat_row __percpu *row = hook->percpu_data;

	histogram_add_ns(&row->ns, ns);
}

static __always_inline bool end_quickly(const struct marker_hook *hook,
					const struct marker_interval *interval, const u64 *args,
					u64 ns)
{
	struct stat_row __percpu *row = hook->percpu_data;

	return histogram_try_add_ns(&row->ns, ns);
}

DEFINE_QUICK_ENDS(quick_ends, end_quickly);

static __always_inline u64 step_hash(const u64 *key)
{
	return group_hash(group_hash(group_hash(0, key[0]), key[1]), key[2]);
}

static noinline void count_new_step(const struct marker_link *link, const struct marker_point *from,
				    const struct marker_point *to, u64 ns)
{
	struct stat_name *name = link->data;
	const u64 key[STAT_STEP_WORDS] = { name->number, (u64)from, (u64)to };
	struct group *group = marker_group_add(&link_stat(link)->steps, step_hash(key), key,
					       STAT_STEP_WORDS, &name->steps);
	struct stat_row __percpu *row = group ? group->row : name->other_steps;

	histogram_add_ns(&row->ns, ns);
}

/* A NULL @from is the start, and a NULL @to the end. */
static notrace void count_step(const struct marker_link *link, const struct marker_point *from,
			       u64 from_ns, const struct marker_point *to, u64 to_ns)
{
	const struct stat_name *name = link->data;
	const u64 key[STAT_STEP_WORDS] = { name->number, (u64)from, (u64)to };
	const struct group *group = group_peek(&link_stat(link)->steps, step_hash(key), key,
					       STAT_STEP_WORDS);
	u64 ns = to_ns - (from ? min(from_ns, to_ns) : 0);

	if (unlikely(!group))
		return count_new_step(link, from, to, ns);
	histogram_add_ns(&((struct stat_row __percpu *)group->row)->ns, ns);
}

notrace void marker_stat_step(const struct marker_hook *hook, const struct marker_interval *interval,
			      const u64 *args, u64 ns)
{
	struct saved_steps *saved;

	if (!hook->saved_size)
		return count_step(hook->link, interval->step, interval->step_ns, hook->point, ns);
	saved = marker_saved(hook, interval);
	if (!interval->step)
		saved->nr = 0;
	if (saved->nr < SAVED_STEPS) {
		saved->steps[saved->nr].to = hook->point;
		saved->steps[saved->nr].ns = ns;
	}
	saved->nr++;
}

static noinline void count_saved_steps(const struct marker_link *link,
				       const struct saved_steps *saved)
{
	u64 i, kept = min_t(u64, saved->nr, SAVED_STEPS);
	const struct stat_name *name = link->data;

	count_step(link, NULL, 0, saved->steps[0].to, saved->steps[0].ns);
	for (i = 1; i < kept; i++)
		count_step(link, saved->steps[i - 1].to, saved->steps[i - 1].ns, saved->steps[i].to,
			   saved->steps[i].ns);
	this_cpu_add(name->counts->lost_steps, saved->nr - kept);
}

/* Return: the words that @text takes, with its NUL and zeroes after that. */
static __always_inline long text_to_key(u64 *key, const char *text)
{
	char *copy = (char *)key;
	long words, i;

	for (words = 0; words < STAT_TEXT_WORDS; words++, copy += sizeof(*key), text += sizeof(*key)) {
		key[words] = 0;
#pragma GCC unroll 8
		for (i = 0; i < sizeof(*key); i++) {
			char c = READ_ONCE(text[i]);	/* it may be a comm */

			if (!c)
				return words + 1;
			copy[i] = c;
		}
	}
	memcpy(copy - sizeof("..."), "...", sizeof("..."));
	return words;
}

static __always_inline struct group *group_of(const struct plan *plan, const struct sample *sample)
{
	u64 key[KEY_WORDS] __uninitialized, hash = plan->hash0;
	const struct operand *by;
	long words = 1, i;

	key[0] = plan->key0;
	for (by = plan->by; by < plan->by_end; by++) {
		if (by->type == MARKER_TEXT)
			words += text_to_key(&key[words], operand_text(by, sample));
		else
			key[words++] = operand_number(by, sample, false);
	}
	for (i = 1; i < words; i++)
		hash = group_hash(hash, key[i]);
	return group_get(plan->groups, hash, key, words, &plan->name->groups);
}

static __always_inline void count_value(const struct plan *plan, const struct sample *sample,
					struct stat_row __percpu *row)
{
	u64 value = operand_number(&plan->value, sample, false);

	if (plan->value.type == MARKER_SIGNED && (s64)value < 0)
		marker_histogram_add(&row->negative, -value);
	else
		marker_histogram_add(&row->positive, value);
}

/* Return: the row in which to count @sample, or NULL if it is filtered out. */
static __always_inline struct stat_row __percpu *sort_sample(const struct plan *plan,
							     const struct sample *sample)
{
	struct stat_row __percpu *row;
	struct group *group;

	if (!filter_accepts(plan->where, sample, false)) {
		this_cpu_inc(plan->name->counts->filtered);
		return NULL;
	}
	group = plan->groups ? group_of(plan, sample) : NULL;
	row = group ? group->row : plan->name->rest;
	if (unlikely(plan->has_value))
		count_value(plan, sample, row);
	return row;
}

static notrace void planned_hit(const struct marker_hook *hook, const u64 *args)
{
	const struct sample sample = { .args = args };
	struct stat_row __percpu *row = sort_sample(hook->data, &sample);

	if (row)
		this_cpu_inc(row->hits);
}

static __always_inline void planned_end(const struct marker_hook *hook,
					const struct marker_interval *interval, const u64 *args,
					u64 ns)
{
	const struct sample sample = { args, interval, ns };
	const struct plan *plan = hook->data;
	struct stat_row __percpu *row = sort_sample(plan, &sample);

	if (!row)
		return;
	if (plan->steps) {
		if (hook->saved_size && interval->step)
			count_saved_steps(hook->link, marker_saved(hook, interval));
		count_step(hook->link, interval->step, interval->step_ns, NULL, ns);
	}
	histogram_add_ns(&row->ns, ns);
}

DEFINE_INLINED_ENDS(planned_ends, planned_end);

/* planned_end() for numbers alone, with @nr_by known so that the key stays in registers. */
static __always_inline bool end_by_plain_plan(const struct marker_hook *hook,
					      const struct marker_interval *interval,
					      const u64 *args, u64 ns, int nr_by)
{
	const struct sample sample = { args, interval, ns };
	const struct plan *plan = hook->data;
	u64 key[1 + PLAIN_MAX_BY] __uninitialized, hash = plan->hash0;
	struct stat_row __percpu *row = plan->name->rest;
	const struct group *group;
	int i;

	if (!filter_accepts(plan->where, &sample, true)) {
		this_cpu_inc(plan->name->counts->filtered);
		return true;
	}
	if (nr_by) {
		key[0] = plan->key0;
		for (i = 0; i < nr_by; i++) {
			key[1 + i] = operand_number(&plan->by[i], &sample, true);
			hash = group_hash(hash, key[1 + i]);
		}
		group = group_peek(plan->groups, hash, key, 1 + nr_by);
		if (unlikely(!group))
			return false;
		row = group->row;
	}
	return histogram_try_add_ns(&row->ns, ns);
}

#define PLAIN_PLAN(nr_by)								\
static __always_inline bool end_by_##nr_by(const struct marker_hook *hook,		\
					   const struct marker_interval *interval,	\
					   const u64 *args, u64 ns)			\
{											\
	return end_by_plain_plan(hook, interval, args, ns, nr_by);			\
}											\
DEFINE_QUICK_ENDS(quick_ends_by_##nr_by, end_by_##nr_by)

PLAIN_PLAN(0);
PLAIN_PLAN(1);
PLAIN_PLAN(2);

static const marker_fire_t *plan_quick_ends(const struct plan *plan,
					    const struct stat_options *options, bool reads_text)
{
	static const marker_fire_t *const ends[1 + PLAIN_MAX_BY] = {
		quick_ends_by_0, quick_ends_by_1, quick_ends_by_2,
	};

	if (plan->steps || plan->has_value || options->nr_by > PLAIN_MAX_BY ||
	    plan->by_end != plan->by + options->nr_by || reads_text)
		return planned_ends;
	return ends[options->nr_by];
}

void marker_stat_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
			 enum marker_cause cause)
{
	struct stat_name *name = hook->link->data;
	int i;

	if (cause == MARKER_CANCELLED || cause == MARKER_CLOCK)
		return;
	for (i = 0; i < STAT_LEAK_SOURCES; i++) {
		const struct marker_source *source = READ_ONCE(name->leaks[i]) ?:
						     cmpxchg(&name->leaks[i], NULL, interval->source);

		if (!source || source == interval->source) {
			this_cpu_inc(name->counts->leaks[i]);
			return;
		}
	}
}

static void bind_groups(struct plan *plan, struct marker_stat *stat, struct marker_hook *hook)
{
	struct operand *by = plan->by;
	int i;

	plan->groups = stat->options.nr_by ? &stat->groups : NULL;
	plan->key0 = plan->name->number;
	for (i = 0; i < stat->options.nr_by; i++) {
		hook->wants_cgroup |= marker_field_is_cgroup(&stat->options.by[i]);
		marker_operand_bind(by, &stat->options.by[i], USE_NUMBER | USE_TEXT, hook);
		if (by->source == OPERAND_MISSING)
			continue;
		plan->key0 |= (by->source == OPERAND_CGROUP ? STAT_TYPE_CGROUP : by->type) <<
			      (i * STAT_TYPE_BITS);
		plan->has_text_key |= by->type == MARKER_TEXT;
		by++;
	}
	plan->by_end = by;
	plan->hash0 = group_hash(0, plan->key0);
}

static bool has_plan(const struct marker_hook *hook)
{
	const struct marker_stat *stat = link_stat(hook->link);
	const struct stat_options *options = &stat->options;

	return hook->point->kind != MARKER_STEP &&
	       (options->nr_by || options->has_value || options->steps || stat->session.where.nr_tests);
}

int marker_stat_connect(struct marker_hook *hook)
{
	struct marker_stat *stat = link_stat(hook->link);
	struct stat_options *options = &stat->options;
	int nr_tests = stat->session.where.nr_tests;
	struct stat_name *name = hook->link->data;
	struct plan *plan;

	hook->ignores_copies = true;
	hook->percpu_data = name->rest;
	if (!has_plan(hook)) {
		hook->quick_ends = quick_ends;
		return 0;
	}

	plan = kzalloc(struct_size(plan, tests, nr_tests), GFP_KERNEL);
	if (!plan)
		return -ENOMEM;
	plan->name = name;
	plan->steps = options->steps;
	plan->where = marker_session_bind(hook, plan->tests);
	hook->wants_cgroup |= marker_field_is_cgroup(&options->value);

	mutex_lock(&stat->session.lock);
	bind_groups(plan, stat, hook);
	if (options->has_value) {
		marker_operand_bind(&plan->value, &options->value, USE_NUMBER, hook);
		plan->has_value = plan->value.source != OPERAND_MISSING;
	}
	mutex_unlock(&stat->session.lock);

	hook->ignores_copies = !plan->has_text_key && !marker_filter_reads_text(plan->tests, nr_tests);
	hook->data = plan;
	hook->quick_ends = plan_quick_ends(plan, options, !hook->ignores_copies);
	if (hook->point->kind == MARKER_EVENT)
		hook->hit = planned_hit;
	else if (hook->point->kind == MARKER_END)
		hook->timed = planned_end;
	return 0;
}

void marker_stat_disconnect(struct marker_hook *hook)
{
	if (has_plan(hook))
		kfree(hook->data);
}
