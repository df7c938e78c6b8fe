// SPDX-License-Identifier: GPL-2.0
/*
 * Fire the event on which perf sends SIGTRAP to a thread with a stack helper.
 *
 * Where perf sends it at once, it would cut short any sleep that follows the hit.
 * There the event is itself put off until the return to user mode, as task work.
 * Mainline exports no function for that, so we follow kernel/task_work.c.
 */
#include <linux/hash.h>
#include <linux/sched/signal.h>
#include <linux/time_namespace.h>

#include "../compat.h"
#include "stacks_events.h"

#define LATE_BITS	9
#define LATE_WAYS	8

struct late_poke {
	struct callback_head work;
	struct task_struct *task;	/* NULL while it is free */
	u64 tag;
	unsigned long handler;
};

/* A thread may sleep on after its session has gone, so these are the module's. */
static struct late_poke late_pokes[BIT(LATE_BITS) * LATE_WAYS];
static bool any_was_late;

static void send_late(struct callback_head *work)
{
	struct late_poke *late = container_of(work, struct late_poke, work);

	trace_marker_stack_poke(late->tag, late->handler);
	/* Pairs with the cmpxchg() in put_off() and the acquire in take_back(). */
	smp_store_release(&late->task, NULL);
}

static void add_task_work(struct callback_head *work)
{
	work->next = READ_ONCE(current->task_works);
	while (!try_cmpxchg(&current->task_works, &work->next, work))
		;
	set_thread_flag(TIF_NOTIFY_RESUME);
}

/* Return: false if there is no room. The caller has seen that this task is not exiting. */
static bool put_off(u64 tag, unsigned long handler)
{
	struct late_poke *ways = &late_pokes[hash_ptr(current, LATE_BITS) * LATE_WAYS], *late;

	for (late = ways; late < ways + LATE_WAYS; late++)
		if (READ_ONCE(late->task) == current && late->tag == tag)
			return true;
	for (late = ways; late < ways + LATE_WAYS; late++) {
		if (cmpxchg(&late->task, NULL, current))
			continue;
		late->tag = tag;
		late->handler = handler;
		late->work.func = send_late;
		add_task_work(&late->work);
		WRITE_ONCE(any_was_late, true);
		return true;
	}
	return false;
}

void marker_stacks_poke(struct stack_hit *hit)
{
	struct timespec64 now = ns_to_timespec64(marker_mono_ns());

	timens_add_monotonic(&now);
	hit->own_ns = timespec64_to_ns(&now);
	hit->own_tid = task_pid_vnr(current);
	if (!MARKER_PERF_TRAPS_AT_ONCE)
		trace_marker_stack_poke(hit->name->tag, hit->handler);
	else if (!put_off(hit->name->tag, hit->handler))
		hit->handler = 0;
}

static bool remove_task_work(struct task_struct *task, struct callback_head *work)
{
	struct callback_head **link = &task->task_works, *at;
	bool removed;

	raw_spin_lock_irq(&task->pi_lock);
	while ((at = READ_ONCE(*link)) && at != work)
		link = &at->next;
	removed = at && cmpxchg(link, work, work->next) == work;
	raw_spin_unlock_irq(&task->pi_lock);
	return removed;
}

/* Return: false if its task is running its works just now. */
static bool take_back(struct late_poke *late)
{
	struct task_struct *task;
	bool gone;

	/* A task runs its works before it can be reaped. */
	rcu_read_lock();
	/* Pairs with the release in send_late(). */
	task = smp_load_acquire(&late->task);
	gone = !task || remove_task_work(task, &late->work);
	rcu_read_unlock();
	return gone;
}

/* For the module's exit, when no hit can come. */
void marker_stacks_cancel_pokes(void)
{
	int i;

	if (!MARKER_PERF_TRAPS_AT_ONCE || !any_was_late)
		return;
	for (i = 0; i < ARRAY_SIZE(late_pokes); i++)
		while (!take_back(&late_pokes[i]))
			schedule_timeout_uninterruptible(1);
	/* A task may have been preempted in the last instructions of send_late(). */
	synchronize_rcu_tasks();
}
