// SPDX-License-Identifier: GPL-2.0
/*
 * Fire markers on demand. Writing "VERB CONTEXT CPU ID COUNT VALUE" to the
 * parameter "run" does VERB for COUNT ids from ID on, and returns when done.
 */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/syscore_ops.h>

#include "core_nmi.h"

#define NR_IDS	8192

static long cookies[NR_IDS];

static char text[64] = "text";
module_param_string(text, text, sizeof(text), 0644);

/* With set_cookie, this takes a cookie into a later life. */
static long last_cookie;
module_param(last_cookie, long, 0444);

/* What the near misses point to. */
static long size = 42;
static int int_cookie = 42;
static long idle_cookie = 42;
module_param(size, long, 0444);
module_param(int_cookie, int, 0444);
module_param(idle_cookie, long, 0444);

#define VERB(name) static void do_##name(long id, long value)

VERB(start)
{
	last_cookie = trace_mark_start(core_op, "id %ld len %ld", id, value);
	cookies[id % NR_IDS] = last_cookie;
}

VERB(step_a)
{
	trace_mark_step(core_op, cookies[id % NR_IDS], a, MARK_NOARGS);
}

VERB(step_b)
{
	trace_mark_step(core_op, cookies[id % NR_IDS], b, "id %ld", id);
}

VERB(end)
{
	trace_mark_end(core_op, cookies[id % NR_IDS], "ret %d len %ld", (int)value, -id);
}

VERB(cancel)
{
	trace_mark_cancel(core_op, cookies[id % NR_IDS]);
}

VERB(pair)
{
	do_start(id, value);
	do_end(id, id % 3);
}

/* Until it is killed. The end is listed first, and so is the first to be disarmed. */
VERB(churn)
{
	long cookie = 0;

	while (!signal_pending(current)) {
		trace_mark_end(core_churn, cookie, MARK_NOARGS);
		cond_resched();
		cookie = trace_mark_start(core_churn, MARK_NOARGS);
		trace_mark_step(core_churn, cookie, a, MARK_NOARGS);
	}
}

VERB(set_cookie)
{
	cookies[id % NR_IDS] = value;
}

VERB(start_key)
{
	trace_mark_start_key(core_key, id, "id %ld", id);
}

VERB(end_key)
{
	trace_mark_end_key(core_key, id, MARK_NOARGS);
}

VERB(restart_key)
{
	do_start_key(id, 0);
	msleep(value);
	do_start_key(id, 0);
	mdelay(5);
	do_end_key(id, 0);
}

VERB(event)
{
	trace_mark(core_event, "id %ld value %ld name %s", id, value, text);
}

VERB(start_text)
{
	cookies[id % NR_IDS] = trace_mark_start(core_text, "name %s at %p head %2ph", text, text, text);
}

VERB(end_text)
{
	trace_mark_end(core_text, cookies[id % NR_IDS], "result %s", text);
}

/* Only one in @value ends. */
VERB(leak)
{
	long cookie = trace_mark_start(core_leak, "id %ld", id);

	if (id % value == 0)
		trace_mark_end(core_leak, cookie, MARK_NOARGS);
}

VERB(recurse)
{
	trace_mark_scope(core_recurse, "depth %ld", value);

	mdelay(10);
	if (value > 1)
		do_recurse(id, value - 1);
}

VERB(migrate)
{
	long cookie = trace_mark_start(core_migrate, "from %d", raw_smp_processor_id());

	msleep(20);
	set_cpus_allowed_ptr(current, cpumask_of(value));
	trace_mark_end(core_migrate, cookie, "to %d", raw_smp_processor_id());
}

/* The innermost part of a suspend, which stops the clocks and leaves the devices alone. */
VERB(suspend)
{
#ifdef CONFIG_PM_SLEEP
	local_irq_disable();
	system_state = SYSTEM_SUSPEND;
	if (!syscore_suspend()) {
		mdelay(value);
		syscore_resume();
	}
	system_state = SYSTEM_RUNNING;
	local_irq_enable();
#endif
}

static __always_inline void inlined(long n)
{
	trace_mark_scope(core_inline, "n %ld", n);
}

VERB(inline)
{
	inlined(1);
	inlined(2);
	inlined(3);
}

VERB(plain)
{
	long cookie;

	trace_mark(core_plain_start, "%p %d %zu", &cookie, (int)id, (size_t)value);
	trace_mark(core_plain_end, "%lu ret %d", cookie, -EIO);
}

VERB(near_miss)
{
	trace_mark(core_size_start, "%p", &size);
	trace_mark(core_int_start, "%p", &int_cookie);
	trace_mark(core_int_end, "%d", int_cookie);
	trace_mark(core_idle_begin, "%p", &idle_cookie);
}

#define LISTED(name) { #name, do_##name }

static const struct verb {
	const char *name;
	void (*fn)(long id, long value);
} verbs[] = {
	LISTED(start), LISTED(step_a), LISTED(step_b), LISTED(end), LISTED(cancel), LISTED(pair),
	LISTED(set_cookie), LISTED(start_key), LISTED(end_key), LISTED(restart_key), LISTED(event),
	LISTED(start_text), LISTED(end_text), LISTED(leak), LISTED(recurse), LISTED(migrate),
	LISTED(inline), LISTED(plain), LISTED(near_miss), LISTED(suspend), LISTED(churn),
};

static struct {
	const struct verb *verb;
	long id, count, value;
	bool pending;
} job;

static void run_job(void *unused)
{
	long i;

	for (i = 0; i < job.count; i++)
		job.verb->fn(job.id + i, job.value);
	/* Pairs with the acquire in run_in(). */
	smp_store_release(&job.pending, false);
}

static void job_in_softirq(struct tasklet_struct *unused)
{
	run_job(NULL);
}

static DECLARE_TASKLET(tasklet, job_in_softirq);
static atomic_t nmi_sent;

static bool job_in_nmi(void)
{
	if (!atomic_xchg(&nmi_sent, 0))
		return false;
	run_job(NULL);
	return true;
}

static int run_in(const char *context, int cpu)
{
	bool hardirq = !strcmp(context, "hardirq");
	/* An interrupt comes from the other CPU, and so finds this one idle. */
	int err = set_cpus_allowed_ptr(current, cpumask_of(hardirq ? !cpu : cpu));

	if (err)
		return err;
	job.pending = true;
	if (hardirq) {
		smp_call_function_single(cpu, run_job, NULL, true);
	} else if (!strcmp(context, "softirq")) {
		tasklet_schedule(&tasklet);
	} else if (!strcmp(context, "nmi")) {
		atomic_xchg(&nmi_sent, 1);
		send_nmi(cpu);
	} else {
		run_job(NULL);
	}
	/* Pairs with the release in run_job(). */
	while (smp_load_acquire(&job.pending))
		usleep_range(100, 200);
	return set_cpus_allowed_ptr(current, cpu_possible_mask);
}

static int set_run(const char *line, const struct kernel_param *param)
{
	char name[16], context[16];
	int cpu;

	if (sscanf(line, "%15s %15s %d %ld %ld %ld", name, context, &cpu, &job.id, &job.count,
		   &job.value) != 6)
		return -EINVAL;
	for (job.verb = verbs; job.verb < verbs + ARRAY_SIZE(verbs); job.verb++)
		if (!strcmp(job.verb->name, name))
			return run_in(context, cpu);
	return -EINVAL;
}

static const struct kernel_param_ops run_ops = { .set = set_run };
module_param_cb(run, &run_ops, NULL, 0200);

static int __init fire_init(void)
{
	return claim_nmis(job_in_nmi);
}
module_init(fire_init);

static void __exit fire_exit(void)
{
	release_nmis();
	tasklet_kill(&tasklet);
}
module_exit(fire_exit);

MODULE_DESCRIPTION("Fire markers on demand, in any context");
MODULE_LICENSE("GPL");
