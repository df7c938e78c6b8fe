// SPDX-License-Identifier: GPL-2.0
/* Linked into the 7.3 kernel by scripts/kernel, with nothing of ours but a copy of the header. */
#include <linux/module.h>

#include "marker.h"

static int fire(const char *value, const struct kernel_param *param)
{
	unsigned int count, i;
	int err;

	err = kstrtouint(value, 0, &count);
	if (err)
		return err;
	for (i = 0; i < count; i++) {
		long cookie = trace_mark_start(builtin_work, "round %u", i);

		trace_mark(builtin_event, "round %u by %s", i, "vmlinux");
		trace_mark_end(builtin_work, cookie, MARK_NOARGS);
	}
	return 0;
}
module_param_call(fire, fire, NULL, NULL, 0200);

/* The code of these two sites is gone by the time that anyone can arm them. */
static int __init builtin_markers_init(void)
{
	trace_mark(builtin_init, MARK_NOARGS);
	return 0;
}
module_init(builtin_markers_init);

static void __exit builtin_markers_exit(void)
{
	trace_mark(builtin_exit, MARK_NOARGS);
}
module_exit(builtin_markers_exit);
