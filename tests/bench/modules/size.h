/* SPDX-License-Identifier: GPL-2.0 */
/* The size_*.c modules differ only in what MARKS puts into this function. */
#include <linux/module.h>

static int size_set(const char *value, const struct kernel_param *param)
{
	size_t len = strlen(value);
	int fd = *value;

	MARKS;
	return fd + len ? 0 : -EINVAL;
}

static const struct kernel_param_ops size_ops = { .set = size_set };
module_param_cb(fire, &size_ops, NULL, 0200);

MODULE_DESCRIPTION("A module to be weighed");
MODULE_LICENSE("GPL");
