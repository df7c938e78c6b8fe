// SPDX-License-Identifier: GPL-2.0
/* ev_old.c's marker with another format. */
#include <linux/marker.h>
#include <linux/module.h>

static int __init ev_new_init(void)
{
	trace_mark(ev_edited, "why %s size %llu", "edited", 1ULL << 40);
	return 0;
}
module_init(ev_new_init);

static void __exit ev_new_exit(void)
{
}
module_exit(ev_new_exit);

MODULE_DESCRIPTION("A marker whose format has changed");
MODULE_LICENSE("GPL");
