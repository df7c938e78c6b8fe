// SPDX-License-Identifier: GPL-2.0
/*
 * An instrumented module: a toy data store that reads blocks for as long as it
 * is loaded. Most reads hit its cache; the others wait for a pretend disk.
 *
 *	kmark stat 'ds_*' --duration 2s
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/timer.h>

#define NR_BLOCKS	40
#define NR_CACHED	32

struct ds_request {
	struct timer_list disk;
	struct completion done;
};

static struct task_struct *reader;
static u64 cache[NR_CACHED];

/* The request ends in an interrupt, far from its start, so its address is the key. */
static void disk_done(struct timer_list *timer)
{
	struct ds_request *rq = container_of(timer, struct ds_request, disk);

	trace_mark_end_key(ds_io, rq, "status %d", 0);
	complete(&rq->done);
}

static void read_from_disk(u64 block)
{
	static struct ds_request rq;

	init_completion(&rq.done);
	timer_setup(&rq.disk, disk_done, 0);
	trace_mark_start_key(ds_io, &rq, "block %llu", block);
	mod_timer(&rq.disk, jiffies + 1);
	wait_for_completion(&rq.done);
	timer_delete_sync(&rq.disk);
}

static bool is_cached(u64 block)
{
	trace_mark_scope(ds_lookup, "block %llu", block);

	return cache[block % NR_CACHED] == block;
}

static int ds_read(u64 block, size_t len)
{
	long cookie = trace_mark_start(ds_read, "block %llu len %zu", block, len);
	bool cached = is_cached(block);

	if (!cached) {
		trace_mark(ds_cache_miss, "block %llu dev %s", block, "ds0");
		read_from_disk(block);
		trace_mark_step(ds_read, cookie, fetched, MARK_NOARGS);
		cache[block % NR_CACHED] = block;
	}
	udelay(len / 64);	/* copying */
	trace_mark_end(ds_read, cookie, "cached %d", cached);
	return 0;
}

static int read_forever(void *unused)
{
	while (!kthread_should_stop()) {
		ds_read(get_random_u32() % NR_BLOCKS, 512 << get_random_u32() % 4);
		usleep_range(200, 400);
	}
	return 0;
}

static int __init ds_init(void)
{
	trace_mark(ds_mount, "blocks %d", NR_BLOCKS);
	reader = kthread_run(read_forever, NULL, "ds_reader");
	return PTR_ERR_OR_ZERO(reader);
}
module_init(ds_init);

static void __exit ds_exit(void)
{
	kthread_stop(reader);
	trace_mark(ds_unmount, MARK_NOARGS);
}
module_exit(ds_exit);

MODULE_DESCRIPTION("A toy data store with markers in it");
MODULE_LICENSE("GPL");
