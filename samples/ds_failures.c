// SPDX-License-Identifier: GPL-2.0
/*
 * Speculation: keep the history of every ds_* interval, and commit those whose
 * end has a negative ret or status, or says that the cache was missed.
 *
 *	trace-cmd start -e marker_history; sleep 1; trace-cmd show
 */
#include <linux/marker_speculation.h>

static struct marker_pool *pool;

static void on_start(const struct marker_hook *hook, const struct marker_interval *interval,
		     const u64 *args)
{
	marker_speculate(hook, interval, marker_saved(hook, interval), args, 0, pool);
}

static void on_step(const struct marker_hook *hook, const struct marker_interval *interval,
		    const u64 *args, u64 ns)
{
	marker_speculate(hook, interval, marker_saved(hook, interval), args, ns, pool);
}

static bool went_badly(const struct marker_format *format, const u64 *args)
{
	const struct marker_field *field;

	marker_for_each_field(field, format) {
		if (field->type != MARKER_SIGNED)
			continue;
		if (!strcmp(field->name, "cached"))
			return !marker_number(field, args);
		if (!strcmp(field->name, "ret") || !strcmp(field->name, "status"))
			return (s64)marker_number(field, args) < 0;
	}
	return false;
}

static void on_end(const struct marker_hook *hook, const struct marker_interval *interval,
		   const u64 *args, u64 ns)
{
	if (went_badly(&hook->point->format, args))
		marker_commit(hook, interval, marker_saved(hook, interval), args, ns, pool);
	else
		marker_discard(marker_saved(hook, interval));
}

static void on_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
		       enum marker_cause cause)
{
	marker_discard(marker_saved(hook, interval));
}

static struct marker_probe probe = {
	.name = "failures",
	.pattern = "ds_*",
	.saved_size = sizeof(struct marker_speculation),
	.start = on_start,
	.step = on_step,
	.end = on_end,
	.abandon = on_abandon,
};

static int __init failures_init(void)
{
	int err;

	pool = marker_pool_create(64, 0);
	err = pool ? marker_probe_register(&probe) : -ENOMEM;
	if (err)
		marker_pool_destroy(pool);
	return err;
}
module_init(failures_init);

static void __exit failures_exit(void)
{
	marker_probe_unregister(&probe);
	marker_pool_destroy(pool);
}
module_exit(failures_exit);

MODULE_DESCRIPTION("Trace the history of the sample data store's bad intervals");
MODULE_LICENSE("GPL");
