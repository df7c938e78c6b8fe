// SPDX-License-Identifier: GPL-2.0
/* Markers with known values. Writing N to a parameter fires its markers N times. */
#include <linux/bitmap.h>
#include <linux/irq_work.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/slab.h>

static int fire(const char *text, const struct kernel_param *param)
{
	void (*fn)(int i) = param->arg;
	int count, i;

	if (kstrtoint(text, 0, &count))
		return -EINVAL;
	for (i = 0; i < count; i++) {
		fn(i);
		cond_resched();
	}
	return 0;
}

static const struct kernel_param_ops fire_ops = { .set = fire };

#define FIRES(name)							\
	static void ev_fire_##name(int i);				\
	module_param_cb(name, &fire_ops, ev_fire_##name, 0200);		\
	static noinline void ev_fire_##name(int i)

FIRES(hits)
{
	trace_mark(ev_hit, "n %d twice %llu", i, 2ULL * i);
}

FIRES(pairs)
{
	long cookie = trace_mark_start(ev_pair, "n %d len %zu", i, (size_t)512);

	trace_mark_step(ev_pair, cookie, half, "left %d", 256);
	trace_mark_end(ev_pair, cookie, "ret %d len %u", -i, 7);
}

FIRES(numbers)
{
	trace_mark(ev_signed, "a %hhd b %lld c %hd d %i e %zd", (s8)-1, S64_MIN, (s16)-300, -4, -5L);
	trace_mark(ev_unsigned, "a %hhu b %llu c=0x%04hx d %#o e %X f %c 100%% \"g\" %*u", (u8)255,
		   U64_MAX, (u16)0xab, 8, 0xcd, 'z', 9, 6);
	trace_mark(ev_bare, MARK_NOARGS);
}

/* What the arguments point to is gone before anybody reads the record. */
FIRES(copies)
{
	struct {
		unsigned long bits;
		u8 address[4];
		char text[2000];
	} *m = kzalloc(sizeof(*m), GFP_KERNEL);
	const char *null = NULL, *wild = (const char *)0xdead000000001000;
	long cookie;

	if (!m)
		return;
	OPTIMIZER_HIDE_VAR(null);
	m->bits = 0x8f;
	memcpy(m->address, "\x0a\x01\x02\x03", sizeof(m->address));
	strscpy(m->text, "original", sizeof(m->text));
	trace_mark(ev_copy, "text %s ip %pI4 cpus %*pbl raw %*ph part %.*s", m->text, m->address,
		   16, &m->bits, 4, m->address, 4, m->text);
	trace_mark(ev_bad, "null %s wild %s ip %pI4 raw %*ph", null, wild, wild, 4, wild);
	cookie = trace_mark_start(ev_open, "path %s", m->text);
	memset(m->text, 'x', sizeof(m->text) - 1);
	trace_mark_end(ev_open, cookie, "path %.3s", m->text);
	trace_mark(ev_long, "text %s raw %*ph", m->text, 1999, m->text);
	memset(m, 0xff, sizeof(*m));
	kfree(m);
}

FIRES(nasty)
{
	trace_mark(ev_nasty, "text %s", "\"q\"\n<b>\x1b[2J\xff");
}

static char object[2];
static char hashed[20];
module_param_string(hashed, hashed, sizeof(hashed), 0400);

FIRES(pointer)
{
	snprintf(hashed, sizeof(hashed), "%p", object);
	trace_mark_start_key(ev_object, object, "at %p real %lx", object, (unsigned long)object);
	trace_mark_end_key(ev_object, object + 1, MARK_NOARGS);
	trace_mark_end_key(ev_object, object, MARK_NOARGS);
}

static void start_in_interrupt(struct irq_work *work)
{
	trace_mark_start_key(ev_irq, 1, MARK_NOARGS);
}

FIRES(irq)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(start_in_interrupt);

	irq_work_queue(&work);
	irq_work_sync(&work);
	trace_mark_end_key(ev_irq, 1, MARK_NOARGS);
}

FIRES(cancels)
{
	long cookie = trace_mark_start(ev_pair, "n %d len %zu", i, (size_t)512);

	trace_mark_cancel(ev_pair, cookie);
}

FIRES(clashes)
{
	long cookie = trace_mark_start(ev_clash, "keyed %d common_pid %d for %d x %d", 1, 2, 3, 4);

	trace_mark_end(ev_clash, cookie, "x %d end_x %d duration_ns %d", 5, 6, 7);
	trace_mark(enable, "n %d", 8);
}

MODULE_DESCRIPTION("Markers for the tests of trace events");
MODULE_LICENSE("GPL");
