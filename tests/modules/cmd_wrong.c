// SPDX-License-Identifier: GPL-2.0
/* The mistakes that keep markers from pairing. Each fires once, at load. */
#include <linux/marker.h>
#include <linux/module.h>

static int __init cmd_wrong_init(void)
{
	long cookie, handle = 0;

	trace_mark_start_key(wrong_endless, 1, MARK_NOARGS);

	trace_mark_end_key(wrong_startless, 1, MARK_NOARGS);

	cookie = trace_mark_start(wrong_mixed, MARK_NOARGS);
	trace_mark_end_key(wrong_mixed, cookie, MARK_NOARGS);

	trace_mark(wrong_near_start, "%p", &handle);
	trace_mark(wrong_near_end, "%lu", cookie);
	return 0;
}
module_init(cmd_wrong_init);

static void __exit cmd_wrong_exit(void)
{
}
module_exit(cmd_wrong_exit);

MODULE_DESCRIPTION("Markers that do not pair");
MODULE_LICENSE("GPL");
