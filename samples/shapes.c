// SPDX-License-Identifier: GPL-2.0
/*
 * Every shape of marker, each fired once when the module loads.
 *
 *	kmark stat 'shape_*' -- modprobe shapes
 */
#include <linux/delay.h>
#include <linux/marker.h>
#include <linux/module.h>

static void events(u64 block, const char *name)
{
	trace_mark(shape_miss, "block %llu dev %s", block, name);
	trace_mark(shape_flush, MARK_NOARGS);
}

static int by_cookie(int fd, size_t len)
{
	long cookie = trace_mark_start(shape_read, "fd %d len %zu", fd, len);

	if (!len) {
		trace_mark_cancel(shape_read, cookie);
		return 0;
	}
	trace_mark_step(shape_read, cookie, locked, "waiters %d", 0);
	udelay(10);
	trace_mark_end(shape_read, cookie, "ret %zu", len);
	return len;
}

static void by_plain_markers(int fd)
{
	long cookie;

	trace_mark(shape_write_start, "%p fd %d", &cookie, fd);
	udelay(10);
	trace_mark(shape_write_end, "%lu ret %d", cookie, 0);
}

static int by_scope(unsigned long ino)
{
	trace_mark_scope(shape_lookup, "ino %lu", ino);

	if (!ino)
		return -ENOENT;
	udelay(10);
	return 0;
}

static void submit(void *rq, u64 sector)
{
	trace_mark_start_key(shape_io, rq, "sector %llu", sector);
	trace_mark_step_key(shape_io, rq, issued, MARK_NOARGS);
}

static void complete_request(void *rq, int status)
{
	trace_mark_end_key(shape_io, rq, "status %d", status);
}

static int __init shapes_init(void)
{
	static char rq;

	events(7, "sda");
	by_cookie(3, 512);
	by_cookie(3, 0);
	by_plain_markers(3);
	submit(&rq, 2048);
	complete_request(&rq, 0);
	return by_scope(2);
}
module_init(shapes_init);

static void __exit shapes_exit(void)
{
}
module_exit(shapes_exit);

MODULE_DESCRIPTION("Every shape of marker");
MODULE_LICENSE("GPL");
