/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The loop that times every contender. A subject is a function, driven through a
 * module parameter of its name:
 *
 *   read       time it; gives the cost of a call and the number of calls made
 *   write N    call it N times with keys that no timed call has, as to fill a table
 *   write step call it once on CPU 0 and once on CPU 1 through bench_stepped_call()
 */
#ifndef BENCH_H
#define BENCH_H

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

/* Short enough for most batches to miss the tick, and for all starts to fit in a table. */
#define BENCH_BATCHES	16
#define BENCH_CALLS	200

/* Keys are spaced like objects from a slab. */
#define BENCH_KEY(n)	(0xffff888001000000UL + (n) * 256UL)

typedef void bench_fn(unsigned long key, int fd, size_t len);

static noinline void bench_nothing(unsigned long key, int fd, size_t len)
{
	barrier();
}

static noinline u64 bench_best_batch(bench_fn *subject)
{
	u64 best = U64_MAX, begin;
	int batch, i;

	OPTIMIZER_HIDE_VAR(subject);
	for (batch = 0; batch < BENCH_BATCHES; batch++) {
		begin = ktime_get_ns();
		for (i = 0; i < BENCH_CALLS; i++)
			subject(BENCH_KEY(i), i % 8, 4096);
		best = min(best, ktime_get_ns() - begin);
	}
	return best;
}

static int bench_get(char *buffer, const struct kernel_param *param)
{
	u64 empty, full, tenths;

	migrate_disable();
	empty = bench_best_batch(bench_nothing);
	full = bench_best_batch(param->arg);
	migrate_enable();
	tenths = DIV_ROUND_CLOSEST_ULL((max(full, empty) - empty) * 10, BENCH_CALLS);
	return sysfs_emit(buffer, "%llu.%llu %d\n", tenths / 10, tenths % 10,
			  BENCH_BATCHES * BENCH_CALLS);
}

/* The debugger stops here, and steps until this returns. */
static noinline void bench_stepped_call(bench_fn *subject)
{
	subject(BENCH_KEY(0), 0, 4096);
}

static unsigned long step_address = (unsigned long)bench_stepped_call;
module_param(step_address, ulong, 0400);

static long bench_step(void *arg)
{
	bench_fn *subject = arg;

	/* Whatever is set up at the first call is no part of the figure. */
	subject(BENCH_KEY(0), 0, 4096);
	local_irq_disable();
	((typeof(&bench_stepped_call))READ_ONCE(step_address))(subject);
	local_irq_enable();
	return 0;
}

static int bench_set(const char *value, const struct kernel_param *param)
{
	bench_fn *subject = param->arg;
	unsigned int count, i;

	if (sysfs_streq(value, "step")) {
		if (!cpu_online(0) || !cpu_online(1))
			return -ENODEV;
		return work_on_cpu(0, bench_step, subject) ?: work_on_cpu(1, bench_step, subject);
	}
	if (kstrtouint(value, 0, &count))
		return -EINVAL;
	for (i = 0; i < count; i++)
		subject(BENCH_KEY(BENCH_CALLS + i), i % 8, 4096);
	return 0;
}

static const struct kernel_param_ops bench_ops = { .get = bench_get, .set = bench_set };

/* The body that follows sees key, fd and len. */
#define BENCH_SUBJECT(name)						\
	static bench_fn subject_##name;					\
	module_param_cb(name, &bench_ops, subject_##name, 0600);	\
	static noinline void subject_##name(unsigned long key, int fd, size_t len)

#endif
