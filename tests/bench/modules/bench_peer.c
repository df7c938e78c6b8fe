// SPDX-License-Identifier: GPL-2.0
/* The same work as in bench_marker.c, marked for the other tracers. */
#include "bench.h"

#define CREATE_TRACE_POINTS
#include "peer_events.h"

static DEFINE_PER_CPU(u64, histogram[65]);

BENCH_SUBJECT(event)
{
	trace_peer_start(fd, len);
}

BENCH_SUBJECT(pair)
{
	trace_peer_start(fd, len);
	trace_peer_end(0);
}

BENCH_SUBJECT(steps)
{
	trace_peer_start(fd, len);
	trace_peer_step(fd);
	trace_peer_step(len);
	trace_peer_end(0);
}

BENCH_SUBJECT(string)
{
	trace_peer_start_text(fd, "nvme0n1");
	trace_peer_end(0);
}

BENCH_SUBJECT(keyed_pair)
{
	trace_peer_start_key(key, fd, len);
	trace_peer_end_key(key, 0);
}

BENCH_SUBJECT(keyed_start)
{
	trace_peer_start_key(key, fd, len);
}

BENCH_SUBJECT(by_hand)
{
	u64 begin = ktime_get_mono_fast_ns();

	this_cpu_inc(histogram[fls64(ktime_get_mono_fast_ns() - begin)]);
}

static void empty_start_probe(void *data, int fd, size_t len)
{
}

static void empty_end_probe(void *data, int ret)
{
}

static bool empty_probes;
module_param(empty_probes, bool, 0400);

static int __init bench_peer_init(void)
{
	int err;

	if (!empty_probes)
		return 0;
	err = register_trace_peer_start(empty_start_probe, NULL);
	if (err)
		return err;
	err = register_trace_peer_end(empty_end_probe, NULL);
	if (err)
		unregister_trace_peer_start(empty_start_probe, NULL);
	return err;
}
module_init(bench_peer_init);

static void __exit bench_peer_exit(void)
{
	if (!empty_probes)
		return;
	unregister_trace_peer_start(empty_start_probe, NULL);
	unregister_trace_peer_end(empty_end_probe, NULL);
	tracepoint_synchronize_unregister();
}
module_exit(bench_peer_exit);

MODULE_DESCRIPTION("Tracepoints for the benchmark's peers");
MODULE_LICENSE("GPL");
