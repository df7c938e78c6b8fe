// SPDX-License-Identifier: GPL-2.0
/*
 * Fire every kind of marker on all CPUs, from tasks, under a raw spinlock, and from
 * softirqs, hard interrupts and NMIs. All points of an interval carry its token,
 * for a probe to compare. It needs no marker.ko, so each can leave under the other.
 */
#include <linux/hash.h>
#include <linux/hrtimer.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/smpboot.h>

#include "../../kernel/compat.h"
#include "core_nmi.h"

#define NR_BOXES	4
#define BURST		40
#define TICK_NS		(20 * NSEC_PER_USEC)

enum place { IN_TASK, UNDER_LOCK, IN_SOFTIRQ, IN_HARDIRQ, IN_NMI, NR_PLACES };
enum style { BY_COOKIE, BY_KEY, WITH_TEXT, PLAIN, NR_STYLES };

/* An interval, which may have ended. Its token is never 0, and decides its style. */
struct ticket {
	unsigned long token;
	long cookie;
};

/* An open interval, for any context to step and end. */
static struct box {
	unsigned long busy;
	struct ticket ticket;
} boxes[NR_BOXES];

struct stress_cpu {
	struct hrtimer hard, soft;
	bool awake;
	unsigned long starts, events, visits[NR_PLACES];
};

static DEFINE_PER_CPU(struct stress_cpu, cpus);
static DEFINE_PER_CPU(struct task_struct *, workers);
static DEFINE_RAW_SPINLOCK(lock);
static bool running;

static unsigned long seed;
module_param(seed, ulong, 0);

/* More than an open interval has room for, so that a history needs a buffer for it. */
static const char text[128] = { [0 ... 126] = 'x' };

static u32 roll(unsigned long token)
{
	return hash_64(hash_64(token, 32) + seed, 32);
}

static enum style style(unsigned long token)
{
	return roll(token) % NR_STYLES;
}

/* A token in brief, so that stat can check it with a few groups. */
static unsigned int lane(unsigned long token)
{
	return roll(token) >> 30;
}

/* The caller is about to start one interval with it. */
static unsigned long new_token(void)
{
	return this_cpu_inc_return(cpus.starts) << 8 | raw_smp_processor_id();
}

#define TOKEN(token)	"token %lu lane %u", token, lane(token)

static struct ticket start_with(unsigned long token)
{
	long cookie = 0;

	switch (style(token)) {
	case BY_COOKIE:
		cookie = trace_mark_start(stress_cookie, TOKEN(token));
		break;
	case BY_KEY:
		trace_mark_start_key(stress_key, token, TOKEN(token));
		break;
	case WITH_TEXT:
		cookie = trace_mark_start(stress_text, "token %lu lane %u text %s", token, lane(token),
					  text + roll(token) / NR_STYLES % sizeof(text));
		break;
	default:
		trace_mark(stress_plain_start, "%p token %lu lane %u", &cookie, token, lane(token));
	}
	return (struct ticket){ token, cookie };
}

static struct ticket start(void)
{
	return start_with(new_token());
}

static void step(struct ticket t)
{
	if (style(t.token) == BY_COOKIE)
		trace_mark_step(stress_cookie, t.cookie, poke, TOKEN(t.token));
	else if (style(t.token) == BY_KEY)
		trace_mark_step_key(stress_key, t.token, poke, TOKEN(t.token));
	else if (style(t.token) == WITH_TEXT)
		trace_mark_step(stress_text, t.cookie, poke, "token %lu head %8ph", t.token, text);
}

static void end(struct ticket t)
{
	if (style(t.token) == BY_COOKIE)
		trace_mark_end(stress_cookie, t.cookie, TOKEN(t.token));
	else if (style(t.token) == BY_KEY)
		trace_mark_end_key(stress_key, t.token, TOKEN(t.token));
	else if (style(t.token) == WITH_TEXT)
		trace_mark_end(stress_text, t.cookie, "token %lu lane %u by %s", t.token, lane(t.token), "me");
	else
		trace_mark(stress_plain_end, "%lu token %lu lane %u", t.cookie, t.token, lane(t.token));
}

static void disturb(struct ticket t, bool cancel)
{
	if (style(t.token) == BY_COOKIE) {
		trace_mark_cancel(stress_cookie, t.cookie);
	} else if (style(t.token) == BY_KEY && cancel) {
		trace_mark_cancel_key(stress_key, t.token);
	} else if (style(t.token) == BY_KEY) {
		this_cpu_inc(cpus.starts);
		start_with(t.token);
	}
}

static void event(unsigned long token)
{
	trace_mark_scope(stress_scope, TOKEN(token));

	trace_mark(stress_event, "token %lu at %p", token, &lock);
	this_cpu_inc(cpus.events);
}

/* Return: whether @t is one ticket, not halves of two. */
static bool peek(const struct box *box, struct ticket *t)
{
	/* Both pair with the releases in refill(). */
	t->token = smp_load_acquire(&box->ticket.token);
	t->cookie = smp_load_acquire(&box->ticket.cookie);	/* see above */
	return t->token && READ_ONCE(box->ticket.token) == t->token;
}

static void refill(struct box *box)
{
	struct ticket t;

	if (test_and_set_bit_lock(0, &box->busy))
		return;
	if (peek(box, &t))
		end(t);
	t = start();
	WRITE_ONCE(box->ticket.token, 0);
	/* Both pair with the acquires in peek(). */
	smp_store_release(&box->ticket.cookie, t.cookie);
	smp_store_release(&box->ticket.token, t.token);	/* see above */
	clear_bit_unlock(0, &box->busy);
}

static void end_boxes(void)
{
	struct ticket t;
	int i;

	for (i = 0; i < NR_BOXES; i++)
		if (peek(&boxes[i], &t))
			end(t);
}

/* Steps and ends take no lock on a box, so they race, and many come too late. */
static void work(enum place place)
{
	struct ticket mine = start(), theirs;
	u32 dice = roll(~mine.token) >> 8;

	this_cpu_inc(cpus.visits[place]);
	if (peek(&boxes[dice % NR_BOXES], &theirs))
		step(theirs);
	dice /= NR_BOXES;
	if (place >= IN_SOFTIRQ && dice & BIT(8))
		end_boxes();
	refill(&boxes[dice % NR_BOXES]);
	if (dice & BIT(2))
		step(mine);
	if (dice % 16 == 0)
		event(new_token());
	if (dice % 16 == 1)
		disturb(mine, dice & BIT(4));
	end(mine);
}

/* Overflow a small table from a few names, which then lose slots. */
static noinline void burst(void)
{
	struct ticket tickets[BURST];
	int i;

	for (i = 0; i < BURST; i++)
		tickets[i] = start();
	for (i = 0; i < BURST; i++)
		end(tickets[i]);
}

#define CROWD(name, next)							\
static void name(void)								\
{										\
	unsigned long tokens[] = { new_token(), new_token() };			\
	long cookies[ARRAY_SIZE(tokens)];					\
	int i;									\
										\
	for (i = 0; i < ARRAY_SIZE(tokens); i++)				\
		cookies[i] = trace_mark_start(name, TOKEN(tokens[i]));		\
	next;									\
	while (i--)								\
		trace_mark_end(name, cookies[i], MARK_NOARGS);			\
}

/* Overflow 16 slots from names that each hold too few to lose one: the ninth is dropped. */
CROWD(stress_crowd9, barrier())
CROWD(stress_crowd8, stress_crowd9())
CROWD(stress_crowd7, stress_crowd8())
CROWD(stress_crowd6, stress_crowd7())
CROWD(stress_crowd5, stress_crowd6())
CROWD(stress_crowd4, stress_crowd5())
CROWD(stress_crowd3, stress_crowd4())
CROWD(stress_crowd2, stress_crowd3())
CROWD(stress_crowd1, stress_crowd2())

static bool work_in_nmi(void)
{
	if (this_cpu_read(cpus.awake))
		work(IN_NMI);
	return true;
}

static enum hrtimer_restart work_in_timer(struct hrtimer *timer)
{
	u32 dice = roll(this_cpu_read(cpus.starts));
	unsigned int cpu = (dice >> 16) % nr_cpu_ids;
	ktime_t now, cost;

	if (timer == raw_cpu_ptr(&cpus.soft)) {
		work(IN_SOFTIRQ);
	} else {
		work(IN_HARDIRQ);
		if (cpu_online(cpu))
			send_nmi(cpu);
	}
	/* However slow the machine and its interrupts, tasks get most of it. */
	now = ktime_get();
	cost = clamp_t(ktime_t, now - hrtimer_get_expires(timer), 0, 5 * NSEC_PER_MSEC);
	hrtimer_set_expires(timer, now + TICK_NS + dice % TICK_NS + 8 * cost);
	return HRTIMER_RESTART;
}

static void work_in_task(unsigned int cpu)
{
	int i;

	for (i = 0; i < 100; i++)
		work(IN_TASK);
	raw_spin_lock_irq(&lock);
	work(UNDER_LOCK);
	raw_spin_unlock_irq(&lock);
	if (roll(this_cpu_read(cpus.starts)) & BIT(20))
		burst();
	else
		stress_crowd1();
	cond_resched();
}

static void wake(unsigned int cpu)
{
	struct stress_cpu *mine = per_cpu_ptr(&cpus, cpu);

	WRITE_ONCE(mine->awake, true);
	hrtimer_start(&mine->hard, TICK_NS, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&mine->soft, TICK_NS, HRTIMER_MODE_REL_PINNED_SOFT);
}

static void rest(unsigned int cpu)
{
	struct stress_cpu *mine = per_cpu_ptr(&cpus, cpu);

	WRITE_ONCE(mine->awake, false);
	hrtimer_cancel(&mine->hard);
	hrtimer_cancel(&mine->soft);
}

static void leave(unsigned int cpu, bool online)
{
	rest(cpu);
}

static int always(unsigned int cpu)
{
	return true;
}

static struct smp_hotplug_thread threads = {
	.store = &workers,
	.thread_should_run = always,
	.thread_fn = work_in_task,
	.setup = wake,
	.unpark = wake,
	.park = rest,
	.cleanup = leave,
	.thread_comm = "stress/%u",
};

/* Stopping leaves no interval open. */
static int run(bool wanted)
{
	int err = 0;

	if (wanted && !running) {
		err = smpboot_register_percpu_thread(&threads);
	} else if (running && !wanted) {
		smpboot_unregister_percpu_thread(&threads);
		synchronize_rcu();
		end_boxes();
	}
	running = wanted && !err;
	return err;
}

/* Hold this many intervals at once on one CPU. */
static int fill(void *number)
{
	unsigned int nr = *(unsigned int *)number, i;
	struct ticket *tickets = kvcalloc(nr, sizeof(*tickets), GFP_KERNEL);

	if (!tickets)
		return -ENOMEM;
	for (i = 0; i < nr; i++)
		tickets[i] = start();
	while (i--)
		end(tickets[i]);
	kvfree(tickets);
	return 0;
}

static int crowd(void *unused)
{
	stress_crowd1();
	return 0;
}

/* "start", "stop", or for each CPU in turn "crowd" or "fill NUMBER". */
static int set_run(const char *line, const struct kernel_param *param)
{
	unsigned int cpu, nr = 0;
	int err = 0;

	if (sysfs_streq(line, "start") || sysfs_streq(line, "stop"))
		return run(sysfs_streq(line, "start"));
	if (!sysfs_streq(line, "crowd") && sscanf(line, "fill %u", &nr) != 1)
		return -EINVAL;
	for_each_online_cpu(cpu)
		err = err ?: smp_call_on_cpu(cpu, nr ? fill : crowd, &nr, false);
	return err;
}

static int get_run(char *buffer, const struct kernel_param *param)
{
	unsigned long starts = 0, events = 0, visits[NR_PLACES] = {};
	unsigned int cpu, place;

	for_each_possible_cpu(cpu) {
		starts += data_race(per_cpu(cpus, cpu).starts);	/* exact only once stopped */
		events += data_race(per_cpu(cpus, cpu).events);	/* likewise */
		for (place = 0; place < NR_PLACES; place++)
			visits[place] += data_race(per_cpu(cpus, cpu).visits[place]); /* likewise */
	}
	return sprintf(buffer, "fired starts=%lu events=%lu task=%lu locked=%lu softirq=%lu hardirq=%lu nmi=%lu\n",
		       starts, events, visits[IN_TASK], visits[UNDER_LOCK], visits[IN_SOFTIRQ],
		       visits[IN_HARDIRQ], visits[IN_NMI]);
}

static const struct kernel_param_ops run_ops = { .set = set_run, .get = get_run };
module_param_cb(run, &run_ops, NULL, 0600);

static int __init stress_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		hrtimer_setup(per_cpu_ptr(&cpus.hard, cpu), work_in_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		hrtimer_setup(per_cpu_ptr(&cpus.soft, cpu), work_in_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_SOFT);
	}
	return claim_nmis(work_in_nmi);
}
module_init(stress_init);

static void __exit stress_exit(void)
{
	run(false);
	release_nmis();
}
module_exit(stress_exit);

MODULE_DESCRIPTION("Fire markers in all contexts at once");
MODULE_LICENSE("GPL");
