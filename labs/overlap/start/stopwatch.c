// SPDX-License-Identifier: GPL-2.0
/* A probe that times the interval job_run by hand. Reading /proc/stopwatch tries it out. */
#include <linux/slab.h>

#include "rig.h"

static bool use_lock;
module_param(use_lock, bool, 0644);
MODULE_PARM_DESC(use_lock, "Hold a lock from each start to its end");

static void job_hit(const struct marker_hook *hook, const u64 *args)
{
	u64 *start_ns = hook->data;
	int id = args[0];

	if (hook->point->kind == MARKER_START) {
		if (use_lock)
			rig_lock();
		*start_ns = now();
	} else {
		report(id, now() - *start_ns);
		if (use_lock)
			rig_unlock();
	}
}

/* The marker's private data: each of its hooks gets this pointer as hook->data. */
static int job_attach(struct marker_link *link)
{
	link->data = kzalloc(sizeof(u64), GFP_KERNEL);
	return link->data ? 0 : -ENOMEM;
}

static void job_detach(struct marker_link *link)
{
	kfree(link->data);
}

static struct marker_probe stopwatch = {
	.name = "stopwatch",
	.pattern = "job_run*",
	.hit = job_hit,
	.attach = job_attach,
	.detach = job_detach,
};

MODULE_DESCRIPTION("Lab: where to keep a start time");
MODULE_LICENSE("GPL");
