// SPDX-License-Identifier: GPL-2.0
/*
 * A workload for the tests of kmark. Write to the parameter "run":
 *   read FD LEN US TIMES	intervals of at least US, with a step
 *   note DELTA TEXT		an event
 *   start KEY, step KEY, end KEY
 *   burst TIMES		starts of the keys from TIMES - 1 down to 0
 *   irq KEY			a start in a hard interrupt
 *   leak TIMES			starts whose end is skipped
 */
#include <linux/irq_work.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/timekeeping.h>

static int irq_key;

/* Not udelay(), which runs short if the guest was calibrated on a busy host. */
static void spin(unsigned int us)
{
	u64 end = ktime_get_raw_ns() + us * NSEC_PER_USEC;

	while (ktime_get_raw_ns() < end)
		cpu_relax();
}

static void do_read(int fd, unsigned long len, unsigned int us)
{
	long cookie = trace_mark_start(cmd_read, "fd %d len %lu", fd, len);

	trace_mark_step(cmd_read, cookie, locked, MARK_NOARGS);
	spin(us);
	if (fd < 0)
		trace_mark_cancel(cmd_read, cookie);
	else
		trace_mark_end(cmd_read, cookie, "ret %d", fd % 2);
}

static noinline void return_early(bool fails)
{
	long cookie = trace_mark_start(cmd_early, MARK_NOARGS);

	if (fails)
		return;
	trace_mark_end(cmd_early, cookie, MARK_NOARGS);
}

static noinline void start_io(int key)
{
	trace_mark_start_key(cmd_io, key, "sector %d dev %s", key, "vda");
}

static void start_in_irq(struct irq_work *work)
{
	start_io(irq_key);
}

static struct irq_work irq_work = IRQ_WORK_INIT_HARD(start_in_irq);

static int run(const char *text, const struct kernel_param *param)
{
	unsigned int us, times;
	unsigned long len;
	int number, used = strlen(text);
	long long delta;

	if (sscanf(text, "read %d %lu %u %u", &number, &len, &us, &times) == 4) {
		while (times--)
			do_read(number, len, us);
	} else if (sscanf(text, "note %lld %n", &delta, &used) == 1) {
		trace_mark(cmd_note, "delta %lld text %s", delta, text + used);
	} else if (sscanf(text, "start %d", &number) == 1) {
		start_io(number);
	} else if (sscanf(text, "burst %u", &times) == 1) {
		while (times--)
			start_io(times);
	} else if (sscanf(text, "step %d", &number) == 1) {
		trace_mark_step_key(cmd_io, number, issued, MARK_NOARGS);
	} else if (sscanf(text, "end %d", &number) == 1) {
		trace_mark_end_key(cmd_io, number, MARK_NOARGS);
	} else if (sscanf(text, "irq %d", &irq_key) == 1) {
		irq_work_queue(&irq_work);
		irq_work_sync(&irq_work);
	} else if (sscanf(text, "leak %u", &times) == 1) {
		return_early(false);
		while (times--)
			return_early(true);
	} else {
		return -EINVAL;
	}
	return 0;
}

module_param_call(run, run, NULL, NULL, 0200);

MODULE_DESCRIPTION("A workload for the tests of kmark");
MODULE_LICENSE("GPL");
