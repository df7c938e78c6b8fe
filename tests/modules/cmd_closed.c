// SPDX-License-Identifier: GPL-2.0
/* It declares a licence that taints the kernel, which then hides its markers. */
#include <linux/module.h>
#include <linux/rcupdate.h>

/* Under lockdep, this needs symbols that the licence may not use. */
#undef RCU_LOCKDEP_WARN
#define RCU_LOCKDEP_WARN(condition, text)

#include <linux/marker.h>

static int __init cmd_closed_init(void)
{
	trace_mark(closed_hello, MARK_NOARGS);
	return 0;
}
module_init(cmd_closed_init);

static void __exit cmd_closed_exit(void)
{
}
module_exit(cmd_closed_exit);

MODULE_DESCRIPTION("Markers that the kernel hides");
MODULE_LICENSE("Proprietary");
