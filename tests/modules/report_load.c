// SPDX-License-Identifier: GPL-2.0
/* Known patterns of markers for kmark report, fired by the task that writes a parameter. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/marker.h>
#include <linux/module.h>

static const char awkward[] = "\"q\"\n</script><img src=x onerror=\"document.title='broken'\">\xff";
static DECLARE_COMPLETION(answered);

static void answer(struct irq_work *work)
{
	long cookie = trace_mark_start(rp_irq, MARK_NOARGS);

	trace_mark(rp_ack, MARK_NOARGS);
	trace_mark_end_key(rp_io, work, "status %d", -5);
	trace_mark_end(rp_irq, cookie, MARK_NOARGS);
	complete(&answered);
}

static struct irq_work device = IRQ_WORK_INIT_HARD(answer);

static void inner(unsigned int round)
{
	trace_mark_scope(rp_inner, "round %u", round);

	trace_mark(rp_hit, "text %s id %*ph flags %#x", awkward, 2, "\x01\xfe", 0x1f);
	udelay(100);
}

static void nest(unsigned int round)
{
	long cookie = trace_mark_start(rp_outer, "round %u", round);

	inner(round);
	inner(round);
	trace_mark_step(rp_outer, cookie, asked, MARK_NOARGS);
	trace_mark_start_key(rp_io, &device, "sector %llu", U64_MAX - round);
	irq_work_queue(&device);
	wait_for_completion(&answered);
	irq_work_sync(&device);
	udelay(200);
	trace_mark_end(rp_outer, cookie, "ret %d", -1);
}

static void cross(unsigned int round)
{
	long first, second;

	first = trace_mark_start(rp_first, MARK_NOARGS);
	mdelay(1);
	second = trace_mark_start(rp_second, MARK_NOARGS);
	trace_mark_end(rp_first, first, MARK_NOARGS);
	trace_mark_end(rp_second, second, MARK_NOARGS);
}

/* Two records. */
static void flood(unsigned int round)
{
	long cookie = trace_mark_start(rp_read, "fd %d len %u", 3, round);

	trace_mark(rp_miss, "block %u dev %s", round, "vda");
	trace_mark_end(rp_read, cookie, "ret %d", 0);
}

static int repeat(const char *text, void (*pattern)(unsigned int round))
{
	unsigned int rounds, i;
	int err = kstrtouint(text, 0, &rounds);

	for (i = 0; !err && i < rounds; i++) {
		pattern(i);
		cond_resched();
	}
	return err;
}

#define PATTERN(name)								\
	static int set_##name(const char *text, const struct kernel_param *kp)	\
	{									\
		return repeat(text, name);					\
	}									\
	module_param_call(name, set_##name, NULL, NULL, 0200)

PATTERN(nest);
PATTERN(cross);
PATTERN(flood);

MODULE_DESCRIPTION("Markers for the tests of kmark report");
MODULE_LICENSE("GPL");
