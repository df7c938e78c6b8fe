// SPDX-License-Identifier: GPL-2.0
#include <linux/marker_probe.h>

MARKER_PROBE(empty, "bench_event", "%d %zu", (int, fd), (size_t, len))
{
}

module_marker_probes(&empty);

MODULE_DESCRIPTION("An empty probe for the benchmark");
MODULE_LICENSE("GPL");
