/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MARKER_SPECULATE_H
#define MARKER_SPECULATE_H

#include <linux/marker_speculation.h>
#include <linux/seq_file.h>

/* With the event's other fields, this fits a page of the ring buffer. */
#define HISTORY_TEXT_MAX	3900

/* A buffer holds these back to back, each followed by its arguments. */
struct history_record {
	const struct marker_point *point;
	u64 ns;
	u64 args[];
};

struct pool_cpu {
	struct marker_buffer *buffers;
	unsigned long *taken;
	struct marker_pool_counts counts;
	char (*texts)[HISTORY_TEXT_MAX];	/* one for each callback that can be running */
	unsigned int depth;
};

struct marker_pool {
	struct pool_cpu __percpu *cpus;
	unsigned int nr_buffers;
	u32 tag;
};

void marker_history_show(struct seq_file *m, const char *type, const struct marker_interval *interval,
			 u64 age_ns, const struct marker_speculation *speculation,
			 struct marker_buffer *scratch);

#endif
