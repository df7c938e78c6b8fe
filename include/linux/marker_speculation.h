/* SPDX-License-Identifier: GPL-2.0 */
/* Keep an interval's history while it is open, then commit it to the trace or discard it. */
#ifndef _LINUX_MARKER_SPECULATION_H
#define _LINUX_MARKER_SPECULATION_H

#include <linux/bitops.h>
#include <linux/marker_probe.h>

#define MARKER_BUFFER_SIZE	2048
#define MARKER_BUFFERS_MAX	65536

struct marker_pool;

/**
 * struct marker_pool_counts - what became of a pool's histories
 * @committed: histories written to the trace
 * @no_buffer: records lost because no buffer was free
 * @buffer_full: records lost or cut because their buffer was full
 */
struct marker_pool_counts {
	u64 committed;
	u64 no_buffer;
	u64 buffer_full;
};

struct marker_buffer {
	unsigned long *taken;	/* the word and the bit that say that it is in use */
	u32 bit;
	u32 used;
	u64 records[MARKER_BUFFER_SIZE / sizeof(u64)];
};

/**
 * struct marker_speculation - one interval's history, to keep in marker_saved()
 *
 * It starts as zeroes. A probe must call marker_commit() or marker_discard() from
 * its @end, and marker_discard() from its @abandon.
 */
struct marker_speculation {
	/* private: */
	struct marker_buffer *buffer;
	u64 lost;
	u64 id;	/* whose they are: a probe that is stopping misses ends */
};

struct marker_pool *marker_pool_create(unsigned int buffers, u32 tag);
void marker_pool_destroy(struct marker_pool *pool);
void marker_pool_sum(const struct marker_pool *pool, struct marker_pool_counts *counts);
void marker_speculate(const struct marker_hook *hook, const struct marker_interval *interval,
		      struct marker_speculation *speculation, const u64 *args, u64 ns,
		      struct marker_pool *pool);
void marker_commit(const struct marker_hook *hook, const struct marker_interval *interval,
		   struct marker_speculation *speculation, const u64 *args, u64 ns,
		   struct marker_pool *pool);

/**
 * marker_discard - forget an interval's history
 * @speculation: the interval's
 */
static __always_inline void marker_discard(struct marker_speculation *speculation)
{
	struct marker_buffer *buffer = speculation->buffer;

	WRITE_ONCE(speculation->buffer, NULL);
	WRITE_ONCE(speculation->lost, 0);
	/* Pairs with test_and_set_bit_lock() in take_buffer(). */
	if (buffer)
		clear_bit_unlock(buffer->bit, buffer->taken);
}

#endif /* _LINUX_MARKER_SPECULATION_H */
