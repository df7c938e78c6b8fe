// SPDX-License-Identifier: GPL-2.0
/* Some saves are slow. Reading /proc/store makes 40 of them. */
#include <linux/marker.h>

#include "rig.h"

static int store_save(int key, size_t len)
{
	long cookie = trace_mark_start(store_save, "key %d", key);
	int err;

	err = reserve_space(key, len);
	if (err)
		return err;
	compress_data(key, len);
	write_journal(key, len);
	write_data(key, len);
	trace_mark_end(store_save, cookie, "ret %d", 0);
	return 0;
}

MODULE_DESCRIPTION("Lab: find the slow phase");
MODULE_LICENSE("GPL");
