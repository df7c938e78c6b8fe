// SPDX-License-Identifier: GPL-2.0
#include "buffer_stats.h"

static u64 sum_of(const char *text, const char *label)
{
	u64 sum = 0;

	while ((text = strstr(text, label))) {
		text += strlen(label);
		sum += strtoull(text, NULL, 10);
	}
	return sum;
}

void buffer_stats_add(struct buffer_stats *stats, const char *text)
{
	stats->read += sum_of(text, "\nread events:");
	stats->unread += sum_of(text, "\nentries:");
	stats->lost += sum_of(text, "\noverrun:") + sum_of(text, "\ncommit overrun:") +
		       sum_of(text, "\ndropped events:");
}
