// SPDX-License-Identifier: GPL-2.0
/* Fires markers from tasks and interrupts. Write "JOB NUMBER" to the parameter run. */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/marker.h>
#include <linux/module.h>

struct stk_request {
	struct irq_work work;
	struct tasklet_struct tasklet;
	long cookie;
	bool keyed;
};

static noinline void stk_hits(int count)
{
	while (count--)
		trace_mark(stk_hit, "left %d", count);
}

static noinline void stk_pair(int ms)
{
	long cookie = trace_mark_start(stk_pair, "ms %d", ms);

	if (ms > 0)
		msleep(ms);
	if (ms < 0)
		trace_mark_cancel(stk_pair, cookie);
	else
		trace_mark_end(stk_pair, cookie, "slept %d", ms > 0);
}

static noinline void stk_keyed(int ms)
{
	trace_mark_start_key(stk_keyed, current, "ms %d", ms);
	if (ms)
		msleep(ms);
	trace_mark_end_key(stk_keyed, current, MARK_NOARGS);
}

static void stk_complete(struct irq_work *work)
{
	struct stk_request *request = container_of(work, struct stk_request, work);

	if (request->keyed)
		trace_mark_end_key(stk_keyed_io, request, MARK_NOARGS);
	else
		trace_mark_end(stk_cookie_io, request->cookie, MARK_NOARGS);
}

static void interrupt_self(struct stk_request *request, void (*handler)(struct irq_work *work))
{
	request->work = IRQ_WORK_INIT_HARD(handler);
	irq_work_queue(&request->work);
	irq_work_sync(&request->work);
}

/* The interrupt that ends it lands on its starter. */
static noinline void stk_submit(int ms, bool keyed)
{
	struct stk_request request = { .keyed = keyed };

	if (keyed)
		trace_mark_start_key(stk_keyed_io, &request, MARK_NOARGS);
	else
		request.cookie = trace_mark_start(stk_cookie_io, MARK_NOARGS);
	if (ms)
		msleep(ms);
	interrupt_self(&request, stk_complete);
}

static void stk_in_hardirq(struct irq_work *work)
{
	trace_mark(stk_interrupt, MARK_NOARGS);
}

static void stk_in_softirq(struct tasklet_struct *tasklet)
{
	trace_mark(stk_interrupt, MARK_NOARGS);
}

#ifdef CONFIG_X86_LOCAL_APIC
#include "core_nmi.h"

static atomic_t nmi_expected;

static int stk_in_nmi(unsigned int type, struct pt_regs *regs)
{
	if (!atomic_xchg(&nmi_expected, 0))
		return NMI_DONE;
	trace_mark(stk_interrupt, MARK_NOARGS);
	return NMI_HANDLED;
}

static void nmi_self(void)
{
	if (register_nmi_handler(NMI_LOCAL, stk_in_nmi, 0, "stk_load"))
		return;
	atomic_set(&nmi_expected, 1);
	send_nmi(get_cpu());
	while (atomic_read(&nmi_expected))
		cpu_relax();
	put_cpu();
	unregister_nmi_handler(NMI_LOCAL, "stk_load");
}
#else
static void nmi_self(void)
{
}
#endif

static noinline void stk_bystander(void)
{
	struct stk_request request;

	interrupt_self(&request, stk_in_hardirq);
	nmi_self();
	tasklet_setup(&request.tasklet, stk_in_softirq);
	local_bh_disable();
	tasklet_schedule(&request.tasklet);
	local_bh_enable();
	tasklet_kill(&request.tasklet);
}

static int stk_run(const char *text, const struct kernel_param *param)
{
	char job[16];
	int number;

	if (sscanf(text, "%15s %d", job, &number) != 2)
		return -EINVAL;
	if (!strcmp(job, "hits")) {
		stk_hits(number);
	} else if (!strcmp(job, "pair")) {
		stk_pair(number);
	} else if (!strcmp(job, "quick")) {
		while (number--) {
			stk_pair(0);
			stk_keyed(0);
		}
	} else if (!strcmp(job, "keyed")) {
		stk_keyed(number);
	} else if (!strcmp(job, "cookie_io") || !strcmp(job, "keyed_io")) {
		stk_submit(number, *job == 'k');
	} else if (!strcmp(job, "interrupts")) {
		stk_bystander();
	} else if (!strcmp(job, "leak")) {
		trace_mark_start_key(stk_keyed, number, "ms %d", 0);
	} else if (!strcmp(job, "nap")) {
		stk_hits(1);
		return msleep_interruptible(number) ? -EINTR : 0;
	} else {
		return -EINVAL;
	}
	return 0;
}

module_param_call(run, stk_run, NULL, NULL, 0200);

static int __init stk_load_init(void)
{
	trace_mark(stk_loading, MARK_NOARGS);
	return 0;
}
module_init(stk_load_init);

static void __exit stk_load_exit(void)
{
}
module_exit(stk_load_exit);

MODULE_DESCRIPTION("Markers for the tests of kmark stacks");
MODULE_LICENSE("GPL");
