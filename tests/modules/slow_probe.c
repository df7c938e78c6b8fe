// SPDX-License-Identifier: GPL-2.0
/* Speculates on cmd_io with two buffers a CPU, and commits the intervals of odd sectors. */
#include <linux/marker_speculation.h>

#define TAG 7

static struct marker_pool *pool;

static void keep_step(const struct marker_hook *hook, const struct marker_interval *interval,
		      const u64 *args, u64 ns)
{
	marker_speculate(hook, interval, marker_saved(hook, interval), args, ns, pool);
}

static void forget(const struct marker_hook *hook, const struct marker_interval *interval,
		   enum marker_cause cause)
{
	marker_discard(marker_saved(hook, interval));
}

static void decide(const struct marker_hook *hook, const struct marker_interval *interval,
		   const u64 *args, u64 ns)
{
	struct marker_speculation *speculation = marker_saved(hook, interval);

	if (interval->args[0] & 1)
		marker_commit(hook, interval, speculation, args, ns, pool);
	else
		marker_discard(speculation);
}

static struct marker_probe probe = {
	.name = "odd",
	.pattern = "cmd_io",
	.saved_size = sizeof(struct marker_speculation),
	.step = keep_step,
	.abandon = forget,
	.end = decide,
};

static int show_counts(char *text, const struct kernel_param *param)
{
	struct marker_pool_counts counts;

	marker_pool_sum(pool, &counts);
	return sprintf(text, "committed=%llu no_buffer=%llu buffer_full=%llu\n", counts.committed,
		       counts.no_buffer, counts.buffer_full);
}

module_param_call(counts, NULL, show_counts, NULL, 0400);

static void slow_probe_exit(void)
{
	marker_probe_unregister(&probe);
	marker_pool_destroy(pool);
}
module_exit(slow_probe_exit);

static int __init slow_probe_init(void)
{
	pool = marker_pool_create(2, TAG);
	if (pool && !marker_probe_register(&probe))
		return 0;
	marker_pool_destroy(pool);
	return -ENOMEM;
}
module_init(slow_probe_init);

MODULE_DESCRIPTION("A probe on the public speculation API");
MODULE_LICENSE("GPL");
