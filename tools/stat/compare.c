// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "compare.h"
#include "significance.h"

/* The error of a percentile. A smaller change is not reported, however many samples show it. */
#define RESOLUTION (1.0 / 32)

const double tested_percentiles[NR_TESTED_PERCENTILES] = { 10, 25, 50, 75, 90, 99, 99.9 };

double relative_change(double a, double b)
{
	return a == b ? 0 : (b - a) / fabs(a);
}

static void judge(struct shift *shift)
{
	if (shift->p >= SIGNIFICANCE || fabs(relative_change(shift->a, shift->b)) < RESOLUTION)
		shift->verdict = SAME;
	else
		shift->verdict = shift->b > shift->a ? UP : DOWN;
}

/* Bonferroni's correction. */
static double corrected_p_value(const struct hist *a, const struct hist *b, double percent)
{
	return fmin(percentile_p_value(a, b, percent) * NR_TESTED_PERCENTILES, 1);
}

/* Whether so few samples could not show a change at this percentile, however far apart. */
static bool too_few(u64 count_a, u64 count_b, double percent)
{
	u64 total = count_a + count_b, tail = ceil(total * fmin(percent, 100 - percent) / 100);
	u64 fewer = count_a < count_b ? count_a : count_b, more = total - fewer;
	u64 apart = tail < fewer ? tail : fewer;
	struct hist small = {}, large = {};
	bool hopeless;

	/* The clearest case: the samples beyond the percentile all come from the smaller side. */
	hist_add_bucket(&small, (struct bucket){ 0, 0, apart });
	hist_add_bucket(&small, (struct bucket){ 1, 1, fewer - apart });
	hist_add_bucket(&large, (struct bucket){ 1, 1, more });
	hopeless = corrected_p_value(&small, &large, 0) >= SIGNIFICANCE;
	hist_clear(&small);
	hist_clear(&large);
	return hopeless;
}

struct comparison compare_hists(const struct hist *a, const struct hist *b)
{
	struct comparison comparison = {};
	size_t votes[TOO_FEW + 1] = {};

	for (size_t i = 0; i < NR_TESTED_PERCENTILES; i++) {
		struct shift *shift = &comparison.shifts[i];
		double percent = tested_percentiles[i];

		shift->a = hist_percentile(a, percent);
		shift->b = hist_percentile(b, percent);
		shift->p = corrected_p_value(a, b, percent);
		judge(shift);
		if (shift->verdict == SAME && too_few(a->count, b->count, percent))
			shift->verdict = TOO_FEW;
		votes[shift->verdict]++;
	}
	if (votes[UP])
		comparison.verdict = votes[DOWN] ? MIXED : UP;
	else if (votes[DOWN])
		comparison.verdict = DOWN;
	else
		comparison.verdict = votes[SAME] ? SAME : TOO_FEW;
	return comparison;
}

struct shift compare_rates(u64 count_a, u64 elapsed_a, u64 count_b, u64 elapsed_b)
{
	struct shift shift = {
		.a = elapsed_a ? (double)count_a / elapsed_a * NSEC_PER_SEC : 0,
		.b = elapsed_b ? (double)count_b / elapsed_b * NSEC_PER_SEC : 0,
		.p = rate_p_value(count_a, elapsed_a, count_b, elapsed_b),
	};

	judge(&shift);
	return shift;
}
