// SPDX-License-Identifier: GPL-2.0
/*
 * When the stacks probe takes a stack, and what it sends with it.
 *
 * An interval's stack is its starter's. It is taken at the start, and a verdict
 * follows at the end. But if the end may yet reject the interval, and intervals
 * of that name end in the task that began them, the stack waits for the end.
 */
#include <linux/compat.h>
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <linux/stacktrace.h>
#include <asm/syscall.h>

#include "../compat.h"

#define CREATE_TRACE_POINTS
#include "stacks_events.h"

/* Keys exist to cross tasks, so a keyed name must first show that it does not. */
#define KEYED_PROBATION	8

/* The filter, bound to one point. */
struct plan {
	struct stacks_name *name;
	const struct bound_test *where;
	struct bound_test tests[];
};

/* Named now, since a module or its init code may be gone before kmark could look. */
static noinline void send_symbol(struct marker_stacks *stacks, unsigned long *ways,
				 unsigned long address)
{
	char name[KSYM_SYMBOL_LEN];
	int way;

	for (way = 0; way < STACKS_NAMED_WAYS; way++)
		if (READ_ONCE(ways[way]) == address)
			return;
	/* A call may be its function's last instruction. */
	sprint_symbol_no_offset(name, address - 1);
	trace_marker_stack_symbol(stacks->tag, address, name, strlen(name) + 1);
	for (way = STACKS_NAMED_WAYS - 1; way; way--)
		WRITE_ONCE(ways[way], READ_ONCE(ways[way - 1]));
	WRITE_ONCE(ways[0], address);
}

/* Return: the handler that a SIGTRAP sent now would run, or 0 if there is none to rely on. */
static __always_inline unsigned long trap_handler(struct task_struct *task)
{
	const struct sighand_struct *sighand;
	unsigned long handler;
	int call;

	if (task->flags & (PF_KTHREAD | PF_EXITING))
		return 0;
	sighand = rcu_dereference_sched(task->sighand);
	handler = (unsigned long)READ_ONCE(sighand->action[SIGTRAP - 1].sa.sa_handler);
	if (likely(handler <= (unsigned long)SIG_IGN))
		return 0;
	/* A hit in the delivery of one poke must not cause the next. */
	if (sigismember(&task->blocked, SIGTRAP) || task_sigpending(task) || in_compat_syscall())
		return 0;
	/* The next program would die of it. */
	call = syscall_get_nr(task, task_pt_regs(task));
	return call == __NR_execve || call == __NR_execveat ? 0 : handler;
}

/* Inlined, because each frame of ours costs as much to unwind as one of the user's. */
static __always_inline void take_stack(struct stack_hit *hit)
{
	struct marker_stacks *stacks = hit->name->stacks;
	unsigned int level = this_cpu_inc_return(stacks->scratch->depth) - 1, nr, i;
	unsigned long *frames;

	if (WARN_ON_ONCE(level >= MARKER_NESTING_MAX))
		goto out;
	frames = this_cpu_ptr(stacks->scratch)->frames[level];
	nr = stack_trace_save(frames, STACKS_MAX_FRAMES, 0);
	this_cpu_inc(hit->name->counts->taken);
	for (i = 0; i < nr; i++) {
		unsigned long *ways = stacks->named[hash_long(frames[i], STACKS_NAMED_BITS)];

		if (unlikely(READ_ONCE(ways[0]) != frames[i]))
			send_symbol(stacks, ways, frames[i]);
	}
	if (marker_starter_context(hit->starter) != MARKER_IN_TASK) {
		trace_marker_stack_bare(hit, frames, nr);
		goto out;
	}
	hit->handler = trap_handler(current);
	if (unlikely(hit->handler))
		marker_stacks_poke(hit);
	trace_marker_stack(hit, frames, nr);
out:
	this_cpu_dec(stacks->scratch->depth);
}

void marker_stacks_hit(const struct marker_hook *hook, const u64 *args)
{
	const struct plan *plan = hook->data;
	const struct sample sample = { .args = args };
	struct marker_starter starter;
	struct stack_hit hit = { .name = plan->name, .starter = &starter };

	if (!filter_accepts(plan->where, &sample, false)) {
		this_cpu_inc(plan->name->counts->filtered);
		return;
	}
	this_cpu_inc(plan->name->counts->wanted);
	marker_starter_init(&starter);
	take_stack(&hit);
}

static bool stack_can_wait(const struct stacks_name *name, const struct marker_hook *hook,
			   const struct marker_interval *interval)
{
	if (name->stacks->at_start || !(name->stacks->over_ns || READ_ONCE(name->where_needs_end)))
		return false;
	return marker_starter_context(&interval->starter) == MARKER_IN_TASK &&
	       !READ_ONCE(name->ends_elsewhere) &&
	       (!hook->start->keyed || READ_ONCE(name->ends_at_home) >= KEYED_PROBATION);
}

static noinline void take_interval_stack(struct stack_hit *hit)
{
	take_stack(hit);
}

void marker_stacks_start(const struct marker_hook *hook, const struct marker_interval *interval,
			 const u64 *args)
{
	const struct plan *plan = hook->data;
	const struct sample sample = { args, interval };
	bool *taken = marker_saved(hook, interval);

	*taken = !stack_can_wait(plan->name, hook, interval) &&
		 (READ_ONCE(plan->name->where_needs_end) ||
		  filter_accepts(plan->where, &sample, false));
	if (*taken)
		take_interval_stack(&(struct stack_hit){ plan->name, &interval->starter, interval });
}

/* Return: whether the task that began @interval is the one that ends it. */
static bool learn_from_end(struct stacks_name *name, const struct marker_interval *interval)
{
	u8 at_home = READ_ONCE(name->ends_at_home);

	if (marker_starter_context(&interval->starter) != MARKER_IN_TASK)
		return false;
	if (__marker_context(__marker_preempt_count()) == MARKER_IN_TASK &&
	    marker_starter_pid(&interval->starter) == current->pid) {
		if (at_home < KEYED_PROBATION)
			WRITE_ONCE(name->ends_at_home, at_home + 1);
		return true;
	}
	if (!READ_ONCE(name->ends_elsewhere))
		WRITE_ONCE(name->ends_elsewhere, true);
	return false;
}

void marker_stacks_end(const struct marker_hook *hook, const struct marker_interval *interval,
		       const u64 *args, u64 ns)
{
	const struct plan *plan = hook->data;
	struct stacks_name *name = plan->name;
	const struct sample sample = { args, interval, ns };
	bool wanted = ns >= name->stacks->over_ns && filter_accepts(plan->where, &sample, false);
	bool at_home = learn_from_end(name, interval);

	this_cpu_inc(name->counts->ended);
	if (wanted)
		this_cpu_inc(name->counts->wanted);
	else
		this_cpu_inc(name->counts->filtered);

	if (*(bool *)marker_saved(hook, interval)) {
		trace_marker_stack_verdict(name->tag, interval, ns, wanted);
	} else if (wanted) {
		struct stack_hit hit = { name, &interval->starter, .duration_ns = ns };
		const unsigned long no_frames = 0;

		if (at_home)
			take_interval_stack(&hit);
		else
			trace_marker_stack_bare(&hit, &no_frames, 0);
	}
}

void marker_stacks_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
			   enum marker_cause cause)
{
	const struct plan *plan = hook->data;

	if (*(bool *)marker_saved(hook, interval))
		trace_marker_stack_verdict(plan->name->tag, interval, 0, false);
}

int marker_stacks_connect(struct marker_hook *hook)
{
	struct stacks_name *name = hook->link->data;
	struct marker_stacks *stacks = name->stacks;
	int nr_tests = stacks->session.where.nr_tests, i;
	struct plan *plan;

	if (hook->point->kind == MARKER_EVENT && stacks->over_ns)
		return MARKER_SKIP;
	plan = kzalloc(struct_size(plan, tests, nr_tests), GFP_KERNEL);
	if (!plan)
		return -ENOMEM;
	plan->name = name;
	plan->where = marker_session_bind(hook, plan->tests);
	for (i = 0; hook->point->kind == MARKER_END && i < nr_tests; i++)
		if (plan->tests[i].operand.source == OPERAND_OWN ||
		    plan->tests[i].operand.source == OPERAND_DURATION)
			WRITE_ONCE(name->where_needs_end, true);
	hook->ignores_copies = !marker_filter_reads_text(plan->tests, nr_tests);
	hook->data = plan;
	return 0;
}

void marker_stacks_disconnect(struct marker_hook *hook)
{
	kfree(hook->data);
}
