// SPDX-License-Identifier: GPL-2.0
/* Histograms: bounds, precision, and what is printed. */
#include "core_unit.h"

#include "../../kernel/probes/histogram.c"

static void buckets_tile_all_values(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, histogram_low(0), 0);
	KUNIT_EXPECT_EQ(test, histogram_high(HISTOGRAM_BUCKETS - 1), U64_MAX);
	for (unsigned int i = 0; i < HISTOGRAM_BUCKETS; i++) {
		KUNIT_ASSERT_EQ(test, histogram_bucket(histogram_low(i)), i);
		KUNIT_ASSERT_EQ(test, histogram_bucket(histogram_high(i)), i);
		if (i)
			KUNIT_ASSERT_EQ(test, histogram_low(i), histogram_high(i - 1) + 1);
	}
}

static void middles_are_within_4_percent(struct kunit *test)
{
	for (int round = 0; round < 20000; round++) {
		u64 value = random_u64() >> random_below(64);
		u64 low = histogram_low(histogram_bucket(value));
		u64 middle = low + (histogram_high(histogram_bucket(value)) - low) / 2;

		KUNIT_ASSERT_LE_MSG(test, abs_diff(middle, value), value / 25, "%llu", value);
	}
}

static struct histogram_total *total_of(struct kunit *test, const u64 *values, int nr, bool ns)
{
	struct histogram_total *total = unit_alloc(test, sizeof(*total));
	struct histogram __percpu *histogram = alloc_percpu(struct histogram);

	KUNIT_ASSERT_TRUE(test, histogram);
	marker_histogram_init(histogram);
	preempt_disable();
	while (nr--)
		(ns ? histogram_add_ns : marker_histogram_add)(histogram, values[nr]);
	preempt_enable();
	marker_histogram_clear(total);
	marker_histogram_read(total, histogram);
	free_percpu(histogram);
	return total;
}

static struct seq_file *new_page(struct kunit *test)
{
	struct seq_file *m = unit_alloc(test, sizeof(*m));

	m->buf = unit_alloc(test, PAGE_SIZE);
	m->size = PAGE_SIZE - 1;
	return m;
}

static void durations_lie_in_their_printed_bounds(struct kunit *test)
{
	static const u64 values[] = { 255, 256, 257, 268, 1, BIT_ULL(32), 0 };
	struct seq_file *m = new_page(test);

	marker_histogram_show_ns(m, total_of(test, values, ARRAY_SIZE(values), true));
	KUNIT_EXPECT_STREQ(test, m->buf,
			   " count=7 sum_ns=4294968333 min_ns=0 max_ns=4294967296 hist_ns=0:0:1,1:1:1,248:255:1,256:271:3,4294967296:4563402751:1");
}

static void nothing_has_no_extremes(struct kunit *test)
{
	struct histogram_total *empty = total_of(test, NULL, 0, true);
	struct seq_file *m = new_page(test);

	marker_histogram_show_ns(m, empty);
	marker_histogram_show_value(m, empty, empty);
	KUNIT_EXPECT_STREQ(test, m->buf, " count=0 sum_ns=0 value_count=0 value_sum=0");
}

static void sums_exceed_64_bits(struct kunit *test)
{
	static const u64 positive[] = { U64_MAX, U64_MAX, U64_MAX }, negative[] = { BIT_ULL(63), 1 };
	struct seq_file *m = new_page(test);

	marker_histogram_show_value(m, total_of(test, negative, 2, false),
				    total_of(test, positive, 3, false));
	KUNIT_EXPECT_STREQ(test, m->buf,
			   " value_count=5 value_sum=46116860184273879036 value_min=-9223372036854775808 value_max=18446744073709551615 value_hist=-9223372036854775808:-9223372036854775808:1,-1:-1:1,17870283321406128128:18446744073709551615:3");
}

static void merging_equals_adding(struct kunit *test)
{
	struct histogram_total *merged;
	u64 values[64];

	for (int i = 0; i < ARRAY_SIZE(values); i++)
		values[i] = random_u64() >> random_below(64);
	merged = total_of(test, values, 20, false);
	marker_histogram_merge(merged, total_of(test, values + 20, 44, false));
	marker_histogram_merge(merged, total_of(test, NULL, 0, false));
	KUNIT_EXPECT_MEMEQ(test, merged, total_of(test, values, 64, false), sizeof(*merged));
}

unit_suite(KUNIT_CASE(buckets_tile_all_values), KUNIT_CASE(middles_are_within_4_percent),
	   KUNIT_CASE(durations_lie_in_their_printed_bounds), KUNIT_CASE(nothing_has_no_extremes),
	   KUNIT_CASE(sums_exceed_64_bits), KUNIT_CASE(merging_equals_adding));
