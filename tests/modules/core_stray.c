// SPDX-License-Identifier: GPL-2.0
/* A probe module that forgets to unregister. */
#include <linux/marker_probe.h>

static unsigned int hits;
module_param(hits, uint, 0444);

MARKER_PROBE(forgotten, "core_*", "%ld %ld %s", (long, id), (long, value), (const char *, name))
{
	hits++;
}

static int __init stray_init(void)
{
	return marker_probe_register(&forgotten);
}
module_init(stray_init);

static void __exit stray_exit(void)
{
}
module_exit(stray_exit);

MODULE_DESCRIPTION("Leave a probe behind");
MODULE_LICENSE("GPL");
