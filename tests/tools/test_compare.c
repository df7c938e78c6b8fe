// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "stat/compare.h"
#include "stat/significance.h"
#include "unit.h"

/* Log-normal around @median, with a spread like that of real latencies. */
static void add_samples(struct hist *hist, u64 count, double median)
{
	while (count--) {
		double radius = sqrt(-2 * log(1 - drand48()));

		hist_add(hist, median * exp(0.3 * radius * cos(2 * M_PI * drand48())));
	}
}

static enum verdict verdict_and_clear(struct hist *a, struct hist *b)
{
	enum verdict verdict = compare_hists(a, b).verdict;

	hist_clear(a);
	hist_clear(b);
	return verdict;
}

static enum verdict verdict_on(u64 count_a, u64 count_b, double factor)
{
	struct hist a = {}, b = {};

	add_samples(&a, count_a, 20000);
	add_samples(&b, count_b, 20000 * factor);
	return verdict_and_clear(&a, &b);
}

static double two_by_two(u64 a_low, u64 a_high, u64 b_low, u64 b_high)
{
	struct hist a = {}, b = {};
	double p;

	hist_add_bucket(&a, (struct bucket){ 1, 1, a_low });
	hist_add_bucket(&a, (struct bucket){ 2, 2, a_high });
	hist_add_bucket(&b, (struct bucket){ 1, 1, b_low });
	hist_add_bucket(&b, (struct bucket){ 2, 2, b_high });
	p = percentile_p_value(&a, &b, 50);
	hist_clear(&a);
	hist_clear(&b);
	return p;
}

TEST(p_values_agree_with_counting)
{
	/* Two sides and two edges; one of C(20, 10) splits is this clear, and 101 nearly so. */
	CHECK(fabs(two_by_two(10, 0, 0, 10) - 4.0 / 184756) < 1e-12);
	CHECK(fabs(two_by_two(9, 1, 1, 9) - 4.0 * 101 / 184756) < 1e-12);
	CHECK(two_by_two(5, 5, 5, 5) == 1);
	/* Ten heads in ten tosses, and a surplus of 1.96 standard deviations in a million. */
	CHECK(fabs(rate_p_value(10, 1, 0, 1) - 2.0 / 1024) < 1e-12);
	CHECK(fabs(rate_p_value(500980, 1, 499020, 1) - 0.05) < 0.001);
	CHECK(rate_p_value(1000, 1, 3000, 3) > 0.9);
}

TEST(noise_alone_raises_under_one_alarm_in_a_hundred)
{
	int alarms = 0;

	for (int round = 0; round < 1000; round++) {
		u64 count = 20 + random_magnitude(11);

		alarms += verdict_on(count, 20 + random_magnitude(11), 1) != SAME;
	}
	CHECK(alarms <= 10);
}

TEST(real_shifts_are_found)
{
	for (int round = 0; round < 20; round++) {
		CHECK(verdict_on(2000, 2000, 1.1) == UP);
		CHECK(verdict_on(30, 30, 0.4) == DOWN);
	}
}

TEST(a_new_tail_is_found_behind_a_steady_median)
{
	struct hist a = {}, b = {};
	struct comparison comparison;

	add_samples(&a, 5000, 20000);
	add_samples(&b, 4900, 20000);
	add_samples(&b, 100, 2000000);
	comparison = compare_hists(&a, &b);
	CHECK(tested_percentiles[2] == 50 && comparison.shifts[2].verdict == SAME);
	CHECK(tested_percentiles[5] == 99 && comparison.shifts[5].verdict == UP);
	add_samples(&b, 2000, 2000);
	CHECK(verdict_and_clear(&a, &b) == MIXED);
}

TEST(a_handful_of_samples_proves_nothing)
{
	CHECK(verdict_on(3, 3, 100) == TOO_FEW);
	CHECK(verdict_on(1, 50, 1) == TOO_FEW);
}

TEST(a_nanosecond_across_a_bucket_edge_is_no_change)
{
	struct hist a = {}, b = {};

	for (int i = 0; i < 1000; i++) {
		hist_add(&a, 1087);
		hist_add(&b, 1088);
	}
	CHECK(verdict_and_clear(&a, &b) == SAME);
}
