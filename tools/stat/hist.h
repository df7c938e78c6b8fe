/* SPDX-License-Identifier: GPL-2.0 */
/* Histograms with the kernel's layout: 16 buckets to each power of two. */
#ifndef KMARK_STAT_HIST_H
#define KMARK_STAT_HIST_H

#include <stdio.h>

#include "util/units.h"

struct bucket {
	s128 low, high;		/* both included */
	u64 count;
};

/* All zeroes is an empty one. */
struct hist {
	u64 count;
	s128 sum, min, max;
	bool min_is_bound, max_is_bound;	/* known only from a bucket */
	struct bucket *buckets;			/* those in use, in order */
	size_t nr_buckets, room;
};

enum hist_unit { HIST_NS, HIST_PLAIN };

/* The empty bucket that @value belongs in. */
struct bucket hist_bucket_of(s128 value);
void hist_add(struct hist *hist, s128 value);
/* For readers of whole histograms, which go on to call hist_set_totals(). */
void hist_add_bucket(struct hist *hist, struct bucket bucket);
void hist_set_totals(struct hist *hist, s128 sum, s128 min, s128 max);
void hist_merge(struct hist *hist, const struct hist *other);
/* Leaves in @hist what was added since it was equal to @earlier. */
void hist_subtract(struct hist *hist, const struct hist *earlier);
void hist_clear(struct hist *hist);

/* The next three need a count above 0. */
double hist_mean(const struct hist *hist);
/* The bucket of the lowest sample that has @percent of all at or below it. */
const struct bucket *hist_percentile_bucket(const struct hist *hist, double percent);
/* That sample, to within 1/32, and never outside the minimum and maximum. */
s128 hist_percentile(const struct hist *hist, double percent);
/* The samples in buckets that end at or below @limit. */
u64 hist_count_up_to(const struct hist *hist, s128 limit);

struct number hist_format(s128 value, enum hist_unit unit);
struct number hist_format_mean(const struct hist *hist, enum hist_unit unit);
/* Draws bars. Each row's printed bounds include all of its samples. */
void hist_draw(const struct hist *hist, enum hist_unit unit, FILE *out, int indent);

#endif
