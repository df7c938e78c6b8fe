// SPDX-License-Identifier: GPL-2.0
/* Markers in a module's init and exit. It also ends a key of core_fire's. */
#include <linux/marker.h>
#include <linux/module.h>

static bool fail;
module_param(fail, bool, 0);

static long cookie;

static int __init life_init(void)
{
	trace_mark(core_hello, "fail %d", fail);
	trace_mark_end_key(core_key, 7, "by %s", KBUILD_MODNAME);
	cookie = trace_mark_start(core_life, "module %s", KBUILD_MODNAME);
	return fail ? -ENODEV : 0;
}
module_init(life_init);

static void __exit life_exit(void)
{
	trace_mark_end(core_life, cookie, MARK_NOARGS);
	trace_mark(core_goodbye, MARK_NOARGS);
}
module_exit(life_exit);

MODULE_DESCRIPTION("Markers in init and exit");
MODULE_LICENSE("GPL");
