// SPDX-License-Identifier: GPL-2.0
/*
 * Only the saves of 4096 bytes are slow, and their time is in compressed -> journaled.
 * A step follows its phase, so a phase is named by the step that ends it.
 */
#include <linux/marker.h>

#include "rig.h"

static int store_save(int key, size_t len)
{
	long cookie = trace_mark_start(store_save, "key %d len %zu", key, len);
	int err;

	err = reserve_space(key, len);
	if (err)
		goto out;
	trace_mark_step(store_save, cookie, reserved, MARK_NOARGS);
	compress_data(key, len);
	trace_mark_step(store_save, cookie, compressed, MARK_NOARGS);
	write_journal(key, len);
	trace_mark_step(store_save, cookie, journaled, MARK_NOARGS);
	write_data(key, len);
out:
	trace_mark_end(store_save, cookie, "ret %d", err);
	return err;
}

MODULE_DESCRIPTION("Lab: find the slow phase");
MODULE_LICENSE("GPL");
