// SPDX-License-Identifier: GPL-2.0
/*
 * A start time belongs to one run of the code, not to the marker or the CPU, which
 * many runs share. The cookie names that run's own slot, so nothing is shared and
 * nothing need be held. A probe gets no end whose start it missed.
 */
#include "rig.h"

static void job_starts(const struct marker_hook *hook, const struct marker_interval *interval,
		       const u64 *args)
{
	u64 *start_ns = marker_saved(hook, interval);

	*start_ns = now();
}

/* Reporting @ns would do as well: marker.ko keeps its own start time in the same way. */
static void job_ends(const struct marker_hook *hook, const struct marker_interval *interval,
		     const u64 *args, u64 ns)
{
	const u64 *start_ns = marker_saved(hook, interval);

	report(args[0], now() - *start_ns);
}

static struct marker_probe stopwatch = {
	.name = "stopwatch",
	.pattern = "job_run",
	.saved_size = sizeof(u64),
	.start = job_starts,
	.end = job_ends,
};

MODULE_DESCRIPTION("Lab: where to keep a start time");
MODULE_LICENSE("GPL");
