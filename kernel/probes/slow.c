// SPDX-License-Identifier: GPL-2.0
/* The slow probe: speculate on every interval, and commit those that were asked for. */
#include <linux/slab.h>
#include <linux/xarray.h>

#include "../proc.h"
#include "../solo.h"
#include "../speculate.h"
#include "last.h"
#include "probes.h"
#include "session.h"

#define DEFAULT_BUFFERS	512
#define MAX_TOP		1000
#define NOT_GIVEN	U64_MAX

struct slow_cpu {
	u64 floor;	/* nothing shorter is committed */
	u32 ranking;
	u64 longest[];	/* ascending */
};

struct slow {
	struct session session;
	struct marker_last last;
	struct marker_pool *pool;
	struct slow_cpu __percpu *cpus;
	struct xarray starts;	/* the start hooks, by their point; under the session's lock */
	u64 tag, over, top, stuck, buffers;
	bool silent;
};

#define to_slow(pointer) container_of(pointer, struct slow, session)

/* The session, bound to a start or an end. A step's hook has just the pool. */
struct plan {
	struct slow_cpu __percpu *cpus;
	const struct bound_test *where;
	struct slow *slow;
	bool start_copies;
	struct bound_test tests[];
};

static void slow_start(const struct marker_hook *hook, const struct marker_interval *interval,
		       const u64 *args)
{
	const struct plan *plan = hook->data;

	marker_speculate(hook, interval, marker_saved(hook, interval), args, 0, plan->slow->pool);
}

static notrace void slow_step(const struct marker_hook *hook,
			      const struct marker_interval *interval, const u64 *args, u64 ns)
{
	marker_speculate(hook, interval, marker_saved(hook, interval), args, ns, hook->data);
}

/* Raise this CPU's floor, which @ns has passed. An interrupted ranking just stays lower. */
static void rank(const struct slow *slow, u64 ns)
{
	struct slow_cpu *mine = this_cpu_ptr(slow->cpus);
	unsigned int i;

	if (this_cpu_xchg(slow->cpus->ranking, true))
		return;
	barrier();
	if (ns > mine->longest[0]) {
		for (i = 1; i < slow->top && mine->longest[i] < ns; i++)
			mine->longest[i - 1] = mine->longest[i];
		mine->longest[i - 1] = ns;
		WRITE_ONCE(mine->floor, max(mine->floor, mine->longest[0] + 1));
	}
	barrier();
	this_cpu_write(slow->cpus->ranking, false);
}

/* Return: whether the interval was not asked for, and so has been discarded. */
static __always_inline bool discard_unwanted(const struct marker_hook *hook,
					     const struct marker_interval *interval,
					     const u64 *args, u64 ns, bool plain)
{
	const struct sample sample = { args, interval, ns };
	const struct plan *plan = hook->data;

	if (unlikely(ns >= this_cpu_read(plan->cpus->floor)) &&
	    filter_accepts(plan->where, &sample, plain))
		return false;
	if (interval->step || plan->start_copies)
		marker_discard(marker_saved(hook, interval));
	return true;
}

static __always_inline bool end_quickly(const struct marker_hook *hook,
					const struct marker_interval *interval, const u64 *args,
					u64 ns)
{
	return discard_unwanted(hook, interval, args, ns, true);
}

DEFINE_QUICK_ENDS(quick_ends, end_quickly);

static void slow_end(const struct marker_hook *hook, const struct marker_interval *interval,
		     const u64 *args, u64 ns)
{
	const struct slow *slow = ((const struct plan *)hook->data)->slow;

	if (discard_unwanted(hook, interval, args, ns, false))
		return;
	if (slow->top)
		rank(slow, ns);
	marker_commit(hook, interval, marker_saved(hook, interval), args, ns, slow->pool);
}

static void slow_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
			 enum marker_cause cause)
{
	marker_discard(marker_saved(hook, interval));
}

static unsigned long point_index(const struct marker_point *point)
{
	return (unsigned long)point / sizeof(*point);
}

static bool start_decides(const struct plan *plan, int nr_tests)
{
	while (nr_tests--)
		if (plan->tests[nr_tests].operand.source == OPERAND_MISSING ||
		    plan->tests[nr_tests].operand.source == OPERAND_DURATION)
			return false;
	return true;
}

static int slow_connect(struct marker_hook *hook)
{
	struct slow *slow = link_session(hook->link, struct slow);
	int nr_tests = slow->session.where.nr_tests, err;
	struct plan *plan;

	hook->data = slow->pool;
	if (hook->point->kind == MARKER_STEP)
		return 0;
	plan = kzalloc(struct_size(plan, tests, nr_tests), GFP_KERNEL);
	if (!plan)
		return -ENOMEM;
	plan->cpus = slow->cpus;
	plan->slow = slow;
	plan->where = marker_session_bind(hook, plan->tests);
	plan->start_copies = hook->start->format.copied;
	hook->data = plan;
	if (hook->point != hook->start) {
		if (!marker_filter_reads_text(plan->tests, nr_tests))
			hook->quick_ends = quick_ends;
		return 0;
	}

	if (!start_decides(plan, nr_tests))
		plan->where = BOUND_ACCEPT;
	if (!plan->start_copies)
		hook->started = NULL;
	mutex_lock(&slow->session.lock);
	err = xa_insert(&slow->starts, point_index(hook->point), hook, GFP_KERNEL);
	if (!err && !hook->link->data)
		hook->link->data = hook;
	mutex_unlock(&slow->session.lock);
	if (err)
		kfree(plan);
	return err;
}

static void slow_disconnect(struct marker_hook *hook)
{
	if (hook->point->kind != MARKER_STEP)
		kfree(hook->data);
}

static int parse(struct line *line, struct slow *slow)
{
	struct word word;
	int err = 0;

	slow->over = NOT_GIVEN;
	slow->stuck = NOT_GIVEN;
	slow->buffers = DEFAULT_BUFFERS;
	while (!err && (word = marker_line_word(line)).len) {
		if (marker_word_option(&word, "tag="))
			err = marker_word_number(line, word, 0, U32_MAX, &slow->tag);
		else if (marker_word_option(&word, "over="))
			err = marker_word_number(line, word, 0, S64_MAX, &slow->over);
		else if (marker_word_option(&word, "top="))
			err = marker_word_number(line, word, 1, MAX_TOP, &slow->top);
		else if (marker_word_option(&word, "stuck="))
			err = marker_word_number(line, word, 0, S64_MAX, &slow->stuck);
		else if (marker_word_option(&word, "buffers="))
			err = marker_word_number(line, word, 1, MARKER_BUFFERS_MAX, &slow->buffers);
		else if (marker_word_is(word, "silent"))
			slow->silent = true;
		else if (marker_word_is(word, "where"))
			err = marker_filter_parse(line, &slow->session.where);
		else
			err = line_refuse(line, word.text,
					  "expected tag=, over=, top=, stuck=, buffers=, silent or where");
	}
	if (slow->over == NOT_GIVEN && (slow->top || slow->session.where.nr_tests))
		slow->over = 0;
	return err ?: marker_check_memory(line->error, slow->buffers, "buffers", MARKER_BUFFER_SIZE);
}

static int slow_session_start(struct session *session, struct line *line)
{
	struct slow *slow = to_slow(session);
	unsigned int cpu;
	int err;

	xa_init(&slow->starts);
	marker_last_init(&slow->last, session->pattern);
	err = parse(line, slow);
	if (err)
		return err;
	slow->pool = marker_pool_create(slow->buffers, slow->tag);
	slow->cpus = __alloc_percpu(sizeof(struct slow_cpu) + slow->top * sizeof(u64),
				    __alignof__(struct slow_cpu));
	if (!slow->pool || !slow->cpus)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		per_cpu_ptr(slow->cpus, cpu)->floor = slow->over;

	session->probe = (struct marker_probe){
		.name = "slow",
		.saved_size = sizeof(struct marker_speculation),
		.start = slow_start,
		.step = slow_step,
		.end = slow_end,
		.abandon = slow_abandon,
		.connect = slow_connect,
		.disconnect = slow_disconnect,
	};
	err = marker_session_attach(session, line->error);
	return err || !slow->silent ? err : marker_probe_register(&slow->last.probe);
}

static void slow_stop(struct session *session)
{
	marker_probe_stop(&session->probe);
	marker_probe_stop(&to_slow(session)->last.probe);
}

static void slow_free(struct session *session)
{
	struct slow *slow = to_slow(session);

	marker_probe_unregister(&slow->last.probe);
	marker_pool_destroy(slow->pool);
	free_percpu(slow->cpus);
	xa_destroy(&slow->starts);
}

struct printer {
	struct seq_file *m;
	struct slow *slow;
	struct marker_buffer scratch;
};

static void show_if_stuck(const struct marker_interval *interval, u64 age_ns, void *data)
{
	const struct sample sample = { .interval = interval };
	struct printer *p = data;
	const struct marker_hook *hook;

	if (age_ns < p->slow->stuck)
		return;
	hook = xa_load(&p->slow->starts, point_index(interval->source->point));
	if (hook && filter_accepts(((const struct plan *)hook->data)->where, &sample, false))
		marker_history_show(p->m, "stuck", interval, age_ns, marker_saved(hook, interval),
				    &p->scratch);
}

static void show_accounts(struct printer *p)
{
	struct marker_pool_counts pool;
	const struct marker_hook *hook;
	struct marker_counts counts;
	unsigned long index;

	marker_pool_sum(p->slow->pool, &pool);
	seq_printf(p->m, "speculation committed=%llu no_buffer=%llu buffer_full=%llu\n",
		   pool.committed, pool.no_buffer, pool.buffer_full);
	xa_for_each(&p->slow->starts, index, hook) {
		/* A link has a start hook for each format; its first speaks for it. */
		if (hook->link->data != hook)
			continue;
		marker_link_counts(hook->link, &counts);
		seq_printf(p->m, "interval name=%s", hook->link->marker->name);
		marker_show_counts(p->m, &counts);
		seq_putc(p->m, '\n');
	}
}

static int slow_show(struct seq_file *m, struct session *session)
{
	struct printer *p = kmalloc(sizeof(*p), GFP_KERNEL);
	struct slow *slow = to_slow(session);

	if (!p)
		return -ENOMEM;
	p->m = m;
	p->slow = slow;
	show_accounts(p);
	if (slow->stuck != NOT_GIVEN)
		marker_visit_open(show_if_stuck, p);
	kfree(p);
	return marker_last_show(m, &slow->last);
}

static const struct session_ops slow_session = {
	.size = sizeof(struct slow),
	.start = slow_session_start,
	.stop = slow_stop,
	.show = slow_show,
	.free = slow_free,
};

int marker_slow_init(void)
{
	return marker_session_add("slow", &slow_session);
}

void marker_slow_exit(void)
{
	marker_proc_remove("slow");
}
