// SPDX-License-Identifier: GPL-2.0
/* An interval probe with saved data: how often did a read give up the CPU? */
#include <linux/marker_probe.h>

static void read_starts(const struct marker_hook *hook, const struct marker_interval *interval,
			const u64 *args)
{
	unsigned long *switches = marker_saved(hook, interval);

	*switches = current->nvcsw;
}

static void read_ends(const struct marker_hook *hook, const struct marker_interval *interval,
		      const u64 *args, u64 ns)
{
	const unsigned long *switches = marker_saved(hook, interval);

	if (current->nvcsw != *switches)
		pr_info_ratelimited("%s: took %llu ns and slept %lu times\n",
				    hook->link->marker->name, ns, current->nvcsw - *switches);
}

static struct marker_probe switches_probe = {
	.name = "switches",
	.pattern = "ds_read",
	.saved_size = sizeof(unsigned long),
	.start = read_starts,
	.end = read_ends,
};

module_marker_probes(&switches_probe);

MODULE_DESCRIPTION("Log the reads of the sample data store that slept");
MODULE_LICENSE("GPL");
