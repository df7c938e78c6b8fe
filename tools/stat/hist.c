// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "hist.h"
#include "util/table.h"

#define SUB_BITS	4	/* 16 buckets to a power of two */
#define DRAWN_ROWS	16	/* finer rows are drawn only if they fit in this many */

/* The empty bucket around @value, where a power of two has 1 << @sub_bits. */
static struct bucket bucket_around(s128 value, int sub_bits)
{
	u64 size = value < 0 ? -value : value;
	int top_bit = 63 - __builtin_clzll(size | 1);
	u64 mask = (1ULL << MAX(top_bit - sub_bits, 0)) - 1;
	s128 low = size & ~mask, high = size | mask;

	return value < 0 ? (struct bucket){ -high, -low, 0 } : (struct bucket){ low, high, 0 };
}

struct bucket hist_bucket_of(s128 value)
{
	return bucket_around(value, SUB_BITS);
}

/* The index of the first bucket that starts at or above @low. */
static size_t find_bucket(const struct hist *hist, s128 low)
{
	size_t first = 0, end = hist->nr_buckets;

	while (first < end) {
		size_t middle = (first + end) / 2;

		if (hist->buckets[middle].low < low)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

void hist_add_bucket(struct hist *hist, struct bucket bucket)
{
	size_t at = find_bucket(hist, bucket.low);

	if (!bucket.count)
		return;
	hist->count += bucket.count;
	if (at < hist->nr_buckets && hist->buckets[at].low == bucket.low) {
		hist->buckets[at].count += bucket.count;
		return;
	}
	if (hist->nr_buckets == hist->room) {
		hist->room = hist->room * 2 ?: 2;
		hist->buckets = must(reallocarray(hist->buckets, hist->room, sizeof(bucket)));
	}
	memmove(hist->buckets + at + 1, hist->buckets + at,
		(hist->nr_buckets++ - at) * sizeof(bucket));
	hist->buckets[at] = bucket;
}

void hist_set_totals(struct hist *hist, s128 sum, s128 min, s128 max)
{
	const struct bucket *first, *last;

	if (!hist->nr_buckets)
		return;
	/* A live read can catch a sample in the extremes and not yet in a bucket. */
	first = &hist->buckets[0];
	last = &hist->buckets[hist->nr_buckets - 1];
	hist->sum = sum;
	hist->min_is_bound = min < first->low || min > first->high;
	hist->max_is_bound = max < last->low || max > last->high;
	hist->min = hist->min_is_bound ? first->low : min;
	hist->max = hist->max_is_bound ? last->high : max;
}

void hist_add(struct hist *hist, s128 value)
{
	struct bucket bucket = hist_bucket_of(value);
	struct hist one = {
		.count = 1, .sum = value, .min = value, .max = value,
		.buckets = &bucket, .nr_buckets = 1,
	};

	bucket.count = 1;
	hist_merge(hist, &one);
}

void hist_merge(struct hist *hist, const struct hist *other)
{
	if (!other->count)
		return;
	if (!hist->count || other->min < hist->min)
		hist->min_is_bound = other->min_is_bound;
	else if (other->min == hist->min)
		hist->min_is_bound &= other->min_is_bound;
	if (!hist->count || other->max > hist->max)
		hist->max_is_bound = other->max_is_bound;
	else if (other->max == hist->max)
		hist->max_is_bound &= other->max_is_bound;
	hist->min = hist->count ? MIN(hist->min, other->min) : other->min;
	hist->max = hist->count ? MAX(hist->max, other->max) : other->max;
	hist->sum += other->sum;
	for (size_t i = 0; i < other->nr_buckets; i++)
		hist_add_bucket(hist, other->buckets[i]);
}

static u64 count_in_bucket(const struct hist *hist, s128 low)
{
	size_t at = find_bucket(hist, low);

	return at < hist->nr_buckets && hist->buckets[at].low == low ? hist->buckets[at].count : 0;
}

/* An extreme is the period's own only if it moved; otherwise it merely bounds the period's. */
static void find_period_extremes(struct hist *period, const struct hist *total,
				 const struct hist *earlier)
{
	const struct bucket *first = &period->buckets[0];
	const struct bucket *last = &period->buckets[period->nr_buckets - 1];

	if (period->count == 1 && period->sum >= first->low && period->sum <= first->high) {
		period->min = period->sum;
		period->max = period->sum;
		return;
	}
	period->min = MAX(total->min, first->low);
	period->max = MIN(total->max, last->high);
	period->min_is_bound = period->min < MIN(first->high, total->max) &&
			       (total->min_is_bound || total->min >= earlier->min);
	period->max_is_bound = period->max > MAX(last->low, total->min) &&
			       (total->max_is_bound || total->max <= earlier->max);
}

void hist_subtract(struct hist *hist, const struct hist *earlier)
{
	struct hist period = {};

	if (!earlier->count)
		return;
	for (size_t i = 0; i < hist->nr_buckets; i++) {
		struct bucket bucket = hist->buckets[i];
		u64 before = count_in_bucket(earlier, bucket.low);

		bucket.count -= MIN(bucket.count, before);
		hist_add_bucket(&period, bucket);
	}
	if (period.nr_buckets) {
		period.sum = hist->sum - earlier->sum;
		find_period_extremes(&period, hist, earlier);
	}
	hist_clear(hist);
	*hist = period;
}

void hist_clear(struct hist *hist)
{
	free(hist->buckets);
	*hist = (struct hist){};
}

double hist_mean(const struct hist *hist)
{
	return (double)hist->sum / hist->count;
}

const struct bucket *hist_percentile_bucket(const struct hist *hist, double percent)
{
	/* In integers, since 0.99 * 100 must not round up to a rank of 100. */
	const s128 scale = 1000000;
	s128 rank = (hist->count * (s128)llround(percent / 100 * scale) + scale - 1) / scale;
	size_t at = 0;

	while (at + 1 < hist->nr_buckets && rank > hist->buckets[at].count)
		rank -= hist->buckets[at++].count;
	return &hist->buckets[at];
}

s128 hist_percentile(const struct hist *hist, double percent)
{
	const struct bucket *bucket = hist_percentile_bucket(hist, percent);

	return (MAX(bucket->low, hist->min) + MIN(bucket->high, hist->max)) / 2;
}

u64 hist_count_up_to(const struct hist *hist, s128 limit)
{
	u64 count = 0;

	for (size_t i = 0; i < hist->nr_buckets && hist->buckets[i].high <= limit; i++)
		count += hist->buckets[i].count;
	return count;
}

static struct number format_rounded(s128 value, enum hist_unit unit, enum rounding rounding)
{
	return unit == HIST_NS ? format_ns_rounded(value, rounding) : format_integer(value);
}

struct number hist_format(s128 value, enum hist_unit unit)
{
	return format_rounded(value, unit, ROUND_NEAREST);
}

struct number hist_format_mean(const struct hist *hist, enum hist_unit unit)
{
	return unit == HIST_NS ? format_ns(round(hist_mean(hist))) : format_real(hist_mean(hist));
}

/* Joins buckets into rows, as fine as will fit, but at least one to a power of two. */
static struct hist coarsen(const struct hist *hist)
{
	for (int sub_bits = SUB_BITS; ; sub_bits--) {
		struct hist rows = {};
		size_t gaps = 0;

		for (size_t i = 0; i < hist->nr_buckets; i++) {
			struct bucket row = bucket_around(hist->buckets[i].low, sub_bits);

			row.high = MAX(row.high, hist->buckets[i].high);
			row.count = hist->buckets[i].count;
			hist_add_bucket(&rows, row);
		}
		for (size_t i = 1; i < rows.nr_buckets; i++)
			gaps += rows.buckets[i].low > rows.buckets[i - 1].high + 1;
		if (!sub_bits || rows.nr_buckets + gaps <= DRAWN_ROWS)
			return rows;
		hist_clear(&rows);
	}
}

static void draw_row(struct table *table, const struct bucket *row, enum hist_unit unit, u64 peak)
{
	static const char bar[] = "########################################";

	table_text(table, format_rounded(row->low, unit, ROUND_DOWN).text);
	table_text(table, format_rounded(row->high, unit, ROUND_UP).text);
	table_cell(table, "%llu", row->count);
	table_cell(table, "%.*s", (int)ceil((double)row->count / peak * strlen(bar)), bar);
}

void hist_draw(const struct hist *hist, enum hist_unit unit, FILE *out, int indent)
{
	struct hist rows = coarsen(hist);
	struct table table = {};
	u64 peak = 0;

	for (size_t i = 0; i < rows.nr_buckets; i++)
		peak = MAX(peak, rows.buckets[i].count);
	table_columns(&table, ">FROM >TO >COUNT ");
	for (size_t i = 0; i < rows.nr_buckets; i++) {
		const struct bucket *row = &rows.buckets[i];

		if (i && row->low > row[-1].high + 1)
			draw_row(&table, &(struct bucket){ row[-1].high + 1, row->low - 1, 0 },
				 unit, peak);
		draw_row(&table, row, unit, peak);
	}
	table_print(&table, out, indent);
	hist_clear(&rows);
}
