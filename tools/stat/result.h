/* SPDX-License-Identifier: GPL-2.0 */
/* What the stat probe has measured. Documentation/proc.rst describes its source. */
#ifndef KMARK_STAT_RESULT_H
#define KMARK_STAT_RESULT_H

#include "hist.h"
#include "proc/record.h"
#include "util/map.h"

/* Raised when a key of the JSON changes its meaning or goes; not when one is added. */
#define RESULT_FORMAT_VERSION 1

enum counter {
	STARTED, OPEN, DROPPED, ABANDONED,
	CANCELLED, RESTARTED, RECLAIMED, UNLOADED, CLOCK,
	UNMATCHED, LOST_STEPS, FILTERED, MISSED,
	NR_COUNTERS
};

/* Events have only the last counters. */
#define FIRST_EVENT_COUNTER FILTERED

/* As /proc and the JSON spell them. */
extern const char *const counter_names[NR_COUNTERS];
/* For people; NULL for the totals. */
extern const char *const counter_meanings[NR_COUNTERS];

#define NR_SHOWN_PERCENTILES 4
extern const double shown_percentiles[NR_SHOWN_PERCENTILES];

/* Of the JSON. /proc has the first five. */
struct hist_keys {
	const char *count, *buckets, *sum, *min, *max, *min_is_bound, *max_is_bound;
	const char *percentiles[NR_SHOWN_PERCENTILES];
};

extern const struct hist_keys time_keys, value_keys;

struct figures {
	u64 count;
	struct hist time, value;
};

/* A group, a pair of steps, or a start that leaks. */
struct part {
	char *id;		/* tells it from its siblings: "fd=3", "start -> locked" */
	bool other;		/* holds what found no room */
	struct record *record;	/* NULL if it was read from JSON */
	struct figures figures;
};

/* One marker name. */
struct row {
	char *id, *name;
	char *pattern, *options;	/* only if it was read from JSON */
	bool is_interval;
	u64 elapsed_ns;
	u64 counters[NR_COUNTERS];
	u64 open_before;	/* at the beginning of a period */
	struct figures figures;
	struct map groups, steps, leaks;
};

/* One enable line. */
struct result {
	char *pattern, *options;
	char *warning;		/* the kernel's, about markers that loaded later, or NULL */
	u64 elapsed_ns;
	u64 period;		/* from 1, or 0 for totals */
	struct map rows;
};

/* Appends a result for each "enabled" line of a stat or session file. */
void results_read(struct list *results, FILE *file);
struct result *result_new(const char *pattern, const char *options);
struct result *result_copy(const struct result *result);
/* Leaves in @result what happened after @earlier. */
void result_subtract(struct result *result, const struct result *earlier);
/* Rows by name; groups, steps and leaks by size. */
void result_sort(struct result *result);
void result_free(void *result);
void row_free(void *row);

/* These two find, or else add. */
struct row *result_row(struct result *result, const char *name, bool is_interval);
struct part *row_part(struct map *parts, const char *id, bool other);

/* What follows "@name=" in @options, for the caller to free, or NULL. */
char *result_option(const char *options, const char *name);
/* The pattern and the options, for the caller to free. */
char *result_query(const struct result *result);
/* The id of a group with this JSON key, or of a pair of steps, for the caller to free. */
char *group_id(struct json_object *key);
char *step_id(const char *from, const char *to);

/* Whether anything at all was seen. */
bool row_is_active(const struct row *row);
bool result_is_active(const struct result *result);
/* False if the marker lacks every field of --by, so that its one group says nothing new. */
bool row_is_grouped(const struct row *row);
/* The time in all pairs of steps. */
s128 row_step_time(const struct row *row);
void figures_merge(struct figures *figures, const struct figures *other);
void figures_clear(struct figures *figures);

#endif
