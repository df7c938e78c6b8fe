/* SPDX-License-Identifier: GPL-2.0 */
/* A probe that keeps the last firing of each point. */
#ifndef MARKER_LAST_H
#define MARKER_LAST_H

#include <linux/marker_probe.h>
#include <linux/mutex.h>
#include <linux/seq_file.h>

struct marker_last {
	struct marker_probe probe;
	struct mutex lock;	/* for @points; inside marker.ko's mutex */
	struct list_head points;
};

void marker_last_init(struct marker_last *last, const char *pattern);
int marker_last_show(struct seq_file *m, struct marker_last *last);

#endif
