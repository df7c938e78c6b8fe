// SPDX-License-Identifier: GPL-2.0
/* Fires in an init that may fail. ev_new.c is the same module after an edit. */
#include <linux/marker.h>
#include <linux/module.h>

static bool fail;
module_param(fail, bool, 0);

static int __init ev_old_init(void)
{
	long cookie = trace_mark_start(ev_init, "size %d", 1);

	trace_mark(ev_edited, "size %d", 1);
	trace_mark(ev_edited, "size %d", 2);
	trace_mark_end(ev_init, cookie, "fail %d", fail);
	return fail ? -EIO : 0;
}
module_init(ev_old_init);

static void __exit ev_old_exit(void)
{
}
module_exit(ev_old_exit);

MODULE_DESCRIPTION("Markers in an init");
MODULE_LICENSE("GPL");
