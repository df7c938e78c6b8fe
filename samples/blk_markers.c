// SPDX-License-Identifier: GPL-2.0
/*
 * Turn the stock kernel's block tracepoints into the keyed intervals blk_read
 * and blk_write: one for each request, as /proc/diskstats counts them.
 */
#include <linux/blk-mq.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/tracepoint.h>

static void request_starts(void *unused, struct request *rq)
{
	if (req_op(rq) == REQ_OP_READ)
		trace_mark_start_key(blk_read, rq, "disk %s sector %llu", rq->q->disk->disk_name,
				     blk_rq_pos(rq));
	else if (req_op(rq) == REQ_OP_WRITE)
		trace_mark_start_key(blk_write, rq, "disk %s sector %llu", rq->q->disk->disk_name,
				     blk_rq_pos(rq));
}

/* Another request has taken over its work. */
static void request_merged(void *unused, struct request *rq)
{
	if (req_op(rq) == REQ_OP_READ)
		trace_mark_cancel_key(blk_read, rq);
	else if (req_op(rq) == REQ_OP_WRITE)
		trace_mark_cancel_key(blk_write, rq);
}

static void request_completes(void *unused, struct request *rq, blk_status_t status,
			      unsigned int bytes)
{
	int error = blk_status_to_errno(status);

	/* It will complete again: the rest of it, or its flush. */
	if (bytes < blk_rq_bytes(rq) || rq->rq_flags & RQF_FLUSH_SEQ)
		return;
	if (req_op(rq) == REQ_OP_READ)
		trace_mark_end_key(blk_read, rq, "bytes %u error %d", bytes, error);
	else if (req_op(rq) == REQ_OP_WRITE)
		trace_mark_end_key(blk_write, rq, "bytes %u error %d", bytes, error);
}

enum { COMPLETE, MERGE, START, ISSUE, NR_HOOKS };

static struct hook {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} hooks[NR_HOOKS] = {
	[COMPLETE] = { "block_rq_complete", request_completes },
	[MERGE] = { "block_rq_merge", request_merged },
	[START] = { "block_io_start", request_starts },
	[ISSUE] = { "block_rq_issue", request_starts },
};

/* These tracepoints are not exported, so they are found by name. */
static void find_hook(struct tracepoint *tracepoint, void *unused)
{
	struct hook *hook;

	for (hook = hooks; hook < hooks + NR_HOOKS; hook++)
		if (!strcmp(tracepoint->name, hook->name))
			hook->tracepoint = tracepoint;
}

static void unhook(int nr)
{
	while (nr--)
		if (hooks[nr].tracepoint)
			tracepoint_probe_unregister(hooks[nr].tracepoint, hooks[nr].function, NULL);
	tracepoint_synchronize_unregister();
}

static int __init blk_markers_init(void)
{
	int i, err;

	for_each_kernel_tracepoint(find_hook, NULL);
	/*
	 * block_io_start fires in the task that asks for the data. Before Linux 6.5
	 * there is only the issue, which comes after merging and may be a worker's.
	 */
	hooks[hooks[START].tracepoint ? ISSUE : MERGE].tracepoint = NULL;
	for (i = 0; i < NR_HOOKS; i++) {
		if (!hooks[i].tracepoint)
			continue;
		err = tracepoint_probe_register(hooks[i].tracepoint, hooks[i].function, NULL);
		if (err) {
			unhook(i);
			return err;
		}
	}
	return 0;
}
module_init(blk_markers_init);

static void __exit blk_markers_exit(void)
{
	unhook(NR_HOOKS);
}
module_exit(blk_markers_exit);

MODULE_DESCRIPTION("Block requests as keyed markers");
MODULE_LICENSE("GPL");
