// SPDX-License-Identifier: GPL-2.0
/* Markers with more, fewer and other arguments, and ends on another CPU. */
#include <linux/marker.h>

#include "bench.h"

BENCH_SUBJECT(one_argument)
{
	long cookie = trace_mark_start(wide_one, "fd %d", fd);

	trace_mark_end(wide_one, cookie, MARK_NOARGS);
}

BENCH_SUBJECT(eight_arguments)
{
	long cookie = trace_mark_start(wide_eight, "%d %d %d %d %zu %zu %lu %lu",
				       fd, fd, fd, fd, len, len, key, key);

	trace_mark_end(wide_eight, cookie, "ret %d", 0);
}

BENCH_SUBJECT(string)
{
	long cookie = trace_mark_start(wide_string, "fd %d dev %s", fd, "nvme0n1");

	trace_mark_end(wide_string, cookie, "ret %d", 0);
}

static long cookies[BENCH_CALLS];

static noinline void start_one(int i)
{
	cookies[i] = trace_mark_start(wide_moved, "fd %d len %zu", i, (size_t)4096);
}

static noinline void end_one(int i)
{
	trace_mark_end(wide_moved, cookies[i], "ret %d", 0);
}

static noinline void nothing(int i)
{
	barrier();
}

static long time_batch(void *arg)
{
	void (*half)(int i) = arg;
	u64 begin = ktime_get_ns();
	int i;

	for (i = 0; i < BENCH_CALLS; i++)
		half(i);
	return ktime_get_ns() - begin;
}

/* The early batches use up CPU 0's own free list; only those after them are the steady state. */
static int time_moved(char *buffer, const struct kernel_param *param)
{
	const int early = 4096 / BENCH_CALLS + 1;
	long best = LONG_MAX, empty = LONG_MAX, ns;
	int batch;

	for (batch = 0; batch < early + BENCH_BATCHES; batch++) {
		ns = work_on_cpu(0, time_batch, start_one);
		ns += work_on_cpu(1, time_batch, end_one);
		if (batch >= early)
			best = min(best, ns);
		empty = min(empty, work_on_cpu(0, time_batch, nothing));
	}
	return sysfs_emit(buffer, "%ld %d\n", (best - 2 * empty) / BENCH_CALLS, batch * BENCH_CALLS);
}

static const struct kernel_param_ops moved_ops = { .get = time_moved };
module_param_cb(moved, &moved_ops, NULL, 0400);

MODULE_DESCRIPTION("More markers for the benchmark");
MODULE_LICENSE("GPL");
