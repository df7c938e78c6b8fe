// SPDX-License-Identifier: GPL-2.0
/* A probe module to start from. Load marker.ko first; dmesg shows what it prints. */
#include <linux/marker_probe.h>

/* This runs where the marker fires, with preemption off: it must not sleep. */
MARKER_PROBE(on_done, "mine_done", "%d", (int, items))
{
	pr_info_ratelimited("mine_probe: %s finished %d items\n", current->comm, items);
}

module_marker_probes(&on_done);

MODULE_DESCRIPTION("A probe module to start from");
MODULE_LICENSE("GPL");
