// SPDX-License-Identifier: GPL-2.0
/* Two integers at the start and one at the end, as in bench_peer.c. */
#include <linux/marker.h>

#include "bench.h"

BENCH_SUBJECT(event)
{
	trace_mark(bench_event, "fd %d len %zu", fd, len);
}

BENCH_SUBJECT(pair)
{
	long cookie = trace_mark_start(bench_pair, "fd %d len %zu", fd, len);

	trace_mark_end(bench_pair, cookie, "ret %d", 0);
}

BENCH_SUBJECT(steps)
{
	long cookie = trace_mark_start(bench_steps, "fd %d len %zu", fd, len);

	trace_mark_step(bench_steps, cookie, first, "fd %d", fd);
	trace_mark_step(bench_steps, cookie, second, "len %zu", len);
	trace_mark_end(bench_steps, cookie, "ret %d", 0);
}

BENCH_SUBJECT(plain_pair)
{
	long cookie;

	trace_mark(bench_plain_start, "%p fd %d len %zu", &cookie, fd, len);
	trace_mark(bench_plain_end, "%lu ret %d", cookie, 0);
}

BENCH_SUBJECT(scope)
{
	trace_mark_scope(bench_scope, "fd %d len %zu", fd, len);
}

/* Never ended. */
BENCH_SUBJECT(start)
{
	long cookie __maybe_unused = trace_mark_start(bench_pair, "fd %d len %zu", fd, len);
}

BENCH_SUBJECT(keyed_pair)
{
	trace_mark_start_key(bench_keyed, key, "fd %d len %zu", fd, len);
	trace_mark_end_key(bench_keyed, key, "ret %d", 0);
}

BENCH_SUBJECT(keyed_start)
{
	trace_mark_start_key(bench_keyed, key, "fd %d len %zu", fd, len);
}

MODULE_DESCRIPTION("Markers for the benchmark");
MODULE_LICENSE("GPL");
