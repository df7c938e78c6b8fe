/* SPDX-License-Identifier: GPL-2.0 */
/* The stat probe: counts and histograms, whole or by group. */
#ifndef MARKER_STAT_H
#define MARKER_STAT_H

#include "groups.h"
#include "histogram.h"
#include "options.h"
#include "session.h"

#define STAT_LEAK_SOURCES	8

/*
 * A group's key: a word with its name's number and the type of each field,
 * then a word for each number, up to STAT_TEXT_WORDS for each text, none for
 * a field that is missing. A step pair's: the name's number, and the two points.
 */
#define STAT_TEXT_WORDS		8
#define STAT_TYPE_BITS		4
#define STAT_TYPE_CGROUP	(MARKER_BYTES + 1)
#define STAT_STEP_WORDS		3

/* Only as much of a row is allocated as its use needs. */
struct stat_row {
	u64 hits;
	struct histogram ns;
	struct histogram negative;	/* these two hold the value */
	struct histogram positive;
};

struct stat_counts {
	u64 filtered;
	u64 lost_steps;
	u64 leaks[STAT_LEAK_SOURCES];
};

/* What one stat knows of one name. */
struct stat_name {
	struct session_name common;
	u64 number;
	struct stat_row __percpu *rest;		/* all that is in no group */
	struct stat_row __percpu *other_steps;
	struct stat_counts __percpu *counts;
	struct llist_head groups;
	struct llist_head steps;
	const struct marker_source *leaks[STAT_LEAK_SOURCES];
};

struct marker_stat {
	struct session session;
	struct groups groups;
	struct groups steps;
	struct list_head node;		/* the owner's */
	u64 nr_names;
	u64 began_ns;
	u64 stopped_ns;
	struct stat_options options;
};

#define to_stat(pointer)	container_of(pointer, struct marker_stat, session)
#define link_stat(link)		link_session(link, struct marker_stat)

extern const struct session_ops marker_stat_session;

/* stat_show.c */
void marker_stat_show_header(struct seq_file *m, const struct session *session);
int marker_stat_show(struct seq_file *m, struct session *session);

/* stat_count.c */
size_t marker_stat_saved_size(const struct marker_stat *stat);
int marker_stat_connect(struct marker_hook *hook);
void marker_stat_disconnect(struct marker_hook *hook);
marker_hit_fn marker_stat_hit;
marker_timed_fn marker_stat_step;
marker_timed_fn marker_stat_end;
void marker_stat_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
			 enum marker_cause cause);

#endif
