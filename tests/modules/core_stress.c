// SPDX-License-Identifier: GPL-2.0
/*
 * Tasks, interrupts and NMIs on all CPUs start, step and end intervals, while
 * probes come and go. Start and end carry one token, which every probe checks.
 * Writing a number of rounds to the parameter "run" does it all.
 */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/marker_probe.h>

#include "../../kernel/compat.h"
#include "core_nmi.h"

#define NR_BOXES	4
#define TICK_NS		(20 * NSEC_PER_USEC)

/* An open interval, for any context to end. */
static struct box {
	unsigned long busy;
	long cookie;
	long token;
} boxes[NR_BOXES];

static DEFINE_PER_CPU(long, last_token);
static DEFINE_PER_CPU(struct hrtimer, tick);
static atomic_long_t fired[MARKER_IN_NMI + 1], checked, wrong;
static bool running;

static long start(long *token)
{
	preempt_disable();
	*token = this_cpu_inc_return(last_token) << 8 | smp_processor_id();
	preempt_enable();
	atomic_long_inc(&fired[__marker_context(preempt_count())]);
	if (!(*token & BIT(8)))
		return trace_mark_start(stress_cookie, "token %ld", *token);
	trace_mark_start_key(stress_key, *token, "token %ld", *token);
	return 0;
}

static void end(long cookie, long token)
{
	if (token & BIT(8))
		trace_mark_end_key(stress_key, token, "token %ld", token);
	else
		trace_mark_end(stress_cookie, cookie, "token %ld", token);
}

static void empty_box(struct box *box)
{
	if (box->token)
		end(box->cookie, box->token);
	WRITE_ONCE(box->token, 0);
}

static void work(void)
{
	long token, cookie = start(&token), other;
	struct box *box = &boxes[(token >> 9) % NR_BOXES];

	/* With no lock, so that these race with the ends. */
	trace_mark_step(stress_cookie, READ_ONCE(box->cookie), poke, MARK_NOARGS);
	trace_mark_step_key(stress_key, READ_ONCE(box->token), poke, MARK_NOARGS);
	if (!test_and_set_bit_lock(0, &box->busy)) {
		empty_box(box);
		WRITE_ONCE(box->cookie, start(&other));
		WRITE_ONCE(box->token, other);
		clear_bit_unlock(0, &box->busy);
	}
	end(cookie, token);
	/* The tokens' pattern must not fall into step with the boxes'. */
	this_cpu_add(last_token, get_cycles() >> 4 & 3);
}

static bool work_in_nmi(void)
{
	if (READ_ONCE(running))
		work();
	return true;
}

static enum hrtimer_restart work_in_tick(struct hrtimer *timer)
{
	ktime_t began = ktime_get();

	work();
	send_nmi(!smp_processor_id());
	/* However slow the machine, tasks get most of it. */
	hrtimer_forward_now(timer, TICK_NS + 8 * (ktime_get() - began));
	return HRTIMER_RESTART;
}

static int work_in_task(void *timer)
{
	int i;

	hrtimer_start(timer, TICK_NS, HRTIMER_MODE_REL_PINNED_HARD);
	while (!kthread_should_stop()) {
		for (i = 0; i < 100; i++)
			work();
		schedule();
	}
	hrtimer_cancel(timer);
	return 0;
}

static void save(const struct marker_hook *hook, const struct marker_interval *interval,
		 const u64 *args)
{
	*(u64 *)marker_saved(hook, interval) = args[0];
}

static void check_saved(const struct marker_hook *hook, const struct marker_interval *interval,
			const u64 *args, u64 ns)
{
	if (*(u64 *)marker_saved(hook, interval) != (args ?: interval->args)[0])
		atomic_long_inc(&wrong);
}

static void check_args(const struct marker_hook *hook, const struct marker_interval *interval,
		       const u64 *args, u64 ns)
{
	atomic_long_inc(interval->args[0] == args[0] ? &checked : &wrong);
}

/* While it is alone, this one gets the solo handlers. */
static struct marker_probe resident = { .pattern = "stress_*", .end = check_args };
static bool check = true;
module_param(check, bool, 0);

static struct marker_probe visitors[2] = {
	[0 ... 1] = {
		.pattern = "stress_*", .saved_size = sizeof(u64),
		.start = save, .step = check_saved, .end = check_saved,
	},
};

/* The older visitor leaves first, while the newer one still stamps the slots. */
static int visit(void)
{
	int err = marker_probe_register(&visitors[0]) ?: marker_probe_register(&visitors[1]);

	usleep_range(100, 200);
	marker_probe_unregister(&visitors[0]);
	marker_probe_unregister(&visitors[1]);
	usleep_range(500, 1000);
	return err;
}

static struct task_struct *start_worker(int cpu)
{
	struct hrtimer *timer = per_cpu_ptr(&tick, cpu);

	hrtimer_setup(timer, work_in_tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	return kthread_run_on_cpu(work_in_task, timer, cpu, "stress/%u");
}

static int stress(unsigned int rounds)
{
	struct task_struct *workers[2];
	int err = 0, i;

	WRITE_ONCE(running, true);
	for (i = 0; i < ARRAY_SIZE(workers); i++)
		workers[i] = start_worker(i);
	while (!err && rounds--)
		err = visit();
	WRITE_ONCE(running, false);
	for (i = 0; i < ARRAY_SIZE(workers); i++)
		err = PTR_ERR_OR_ZERO(workers[i]) ?: kthread_stop(workers[i]) ?: err;
	synchronize_rcu();
	for (i = 0; i < NR_BOXES; i++)
		empty_box(&boxes[i]);
	return err;
}

static int set_run(const char *text, const struct kernel_param *param)
{
	unsigned int rounds;
	int err = kstrtouint(text, 10, &rounds);

	if (!err && check)
		err = marker_probe_register(&resident);
	err = err ?: stress(rounds);
	marker_probe_unregister(&resident);
	return err;
}

static int get_run(char *buffer, const struct kernel_param *param)
{
	return sprintf(buffer, "%ld %ld %ld %ld %ld\n", atomic_long_read(&fired[MARKER_IN_TASK]),
		       atomic_long_read(&fired[MARKER_IN_HARDIRQ]), atomic_long_read(&fired[MARKER_IN_NMI]),
		       atomic_long_read(&checked), atomic_long_read(&wrong));
}

static const struct kernel_param_ops run_ops = { .set = set_run, .get = get_run };
module_param_cb(run, &run_ops, NULL, 0600);

static int __init stress_init(void)
{
	return claim_nmis(work_in_nmi);
}
module_init(stress_init);

static void __exit stress_exit(void)
{
	release_nmis();
}
module_exit(stress_exit);

MODULE_DESCRIPTION("Pair intervals in all contexts at once");
MODULE_LICENSE("GPL");
