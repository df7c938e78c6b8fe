/* SPDX-License-Identifier: GPL-2.0 */
/* A recording added up by name, in memory that does not grow with its length. */
#ifndef KMARK_REPORT_TALLY_H
#define KMARK_REPORT_TALLY_H

#include "event.h"
#include "stat/hist.h"

#define NR_SLOWEST	5
#define NR_COLUMNS	128	/* of time; at least half of them are in use */
#define NR_HEAT_ROWS	128	/* two to each power of two of the duration */

struct slow {
	u64 duration_ns, start_ns;
	struct place starter;
	char *text;
	struct json_object *json;
};

/* The events of one name and kind. */
struct tally_row {
	const char *name;
	enum event_kind kind;
	u64 count, columns[NR_COLUMNS];
	/* Of intervals. */
	struct hist hist;
	u64 *heat[NR_HEAT_ROWS];	/* each is NULL or has NR_COLUMNS counts */
	struct slow slowest[NR_SLOWEST];
	size_t nr_slowest;
};

/* All zeroes is an empty one. */
struct tally {
	struct map rows;
	u64 first_ns, column_ns;
	u64 losses[NR_COLUMNS];		/* how often events were lost */
};

void tally_add(const struct event *event, void *tally);
/* Intervals first, by their total time; then the rest, by count. */
void tally_sort(struct tally *tally);
/* The shortest duration in a row of the heat map. */
u64 tally_heat_floor(size_t row);
/* "name", "type", "count" and, for intervals, the figures of 'kmark stat --json'. */
struct json_object *tally_row_json(const struct tally_row *row);
void tally_clear(struct tally *tally);

#endif
