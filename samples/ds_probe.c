// SPDX-License-Identifier: GPL-2.0
/* A probe module. Both probes ask for ds_*; each marker's format picks its callback. */
#include <linux/marker_probe.h>

MARKER_PROBE(on_block_and_name, "ds_*", "%llu %s", (u64, block), (const char *, dev))
{
	pr_info_ratelimited("%s: block %llu of %s\n", hook->point->name, block, dev);
}

MARKER_PROBE(on_nothing, "ds_*", MARK_NOARGS)
{
	pr_info_ratelimited("%s\n", hook->point->name);
}

module_marker_probes(&on_block_and_name, &on_nothing);

MODULE_DESCRIPTION("Log the markers of the sample data store");
MODULE_LICENSE("GPL");
