/* SPDX-License-Identifier: GPL-2.0 */
/* The figures of tracefs's per_cpu/cpuN/stats, which a trace.dat may hold too. */
#ifndef KMARK_TRACE_BUFFER_STATS_H
#define KMARK_TRACE_BUFFER_STATS_H

#include "util/util.h"

struct buffer_stats {
	u64 read, unread, lost;
};

/* @text is that of any number of CPUs. */
void buffer_stats_add(struct buffer_stats *stats, const char *text);

#endif
