/* SPDX-License-Identifier: GPL-2.0 */
/* What moved between two sets of figures, and whether by more than noise. */
#ifndef KMARK_STAT_COMPARE_H
#define KMARK_STAT_COMPARE_H

#include "hist.h"

/* The chance of a false alarm, for one histogram or one rate. */
#define SIGNIFICANCE		0.01
#define NR_TESTED_PERCENTILES	7

enum verdict { SAME, UP, DOWN, MIXED, TOO_FEW };

struct shift {
	double a, b;
	double p;		/* allows for the other percentiles that were tested */
	enum verdict verdict;
};

struct comparison {
	enum verdict verdict;
	struct shift shifts[NR_TESTED_PERCENTILES];
};

extern const double tested_percentiles[NR_TESTED_PERCENTILES];

/* Both need a count above 0. */
struct comparison compare_hists(const struct hist *a, const struct hist *b);
/* In hits a second. */
struct shift compare_rates(u64 count_a, u64 elapsed_a, u64 count_b, u64 elapsed_b);
/* From @a to @b, as a fraction of @a; not finite if that is 0 and @b is not. */
double relative_change(double a, double b);

#endif
