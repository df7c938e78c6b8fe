// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "stat/hist.h"
#include "unit.h"

#define ROUNDS		300
#define MOST_SAMPLES	400

static int compare_samples(const void *a, const void *b)
{
	return ORDER(*(const s128 *)a, *(const s128 *)b);
}

static size_t random_samples(s128 *samples, struct hist *hist)
{
	size_t count = 1 + random_below(random_below(2) ? MOST_SAMPLES : 3);
	int bits = 1 + random_below(64);
	bool is_signed = bits < 64 && !random_below(4);

	for (size_t i = 0; i < count; i++) {
		samples[i] = random_magnitude(bits);
		if (is_signed && random_below(2))
			samples[i] = -samples[i];
		hist_add(hist, samples[i]);
	}
	qsort(samples, count, sizeof(*samples), compare_samples);
	return count;
}

static void check_same_buckets(const struct hist *a, const struct hist *b)
{
	CHECK(a->count == b->count && a->sum == b->sum && a->nr_buckets == b->nr_buckets);
	for (size_t i = 0; i < a->nr_buckets; i++)
		CHECK(a->buckets[i].low == b->buckets[i].low &&
		      a->buckets[i].count == b->buckets[i].count);
}

TEST(buckets_tile_the_numbers_sixteen_to_a_power)
{
	size_t count = 0;

	CHECK(hist_bucket_of(1030).low == 1024 && hist_bucket_of(1030).high == 1087);
	CHECK(hist_bucket_of(-1030).low == -1087 && hist_bucket_of(-1030).high == -1024);
	for (s128 low = 0; low <= UINT64_MAX; low = hist_bucket_of(low).high + 1, count++)
		CHECK(hist_bucket_of(low).low == low &&
		      hist_bucket_of(hist_bucket_of(low).high).low == low);
	CHECK(count == 16 + 60 * 16);
}

TEST(percentiles_are_within_four_percent_and_inside_the_extremes)
{
	static const int per_mille[] = { 1, 100, 500, 900, 990, 999, 1000 };

	for (int round = 0; round < ROUNDS; round++) {
		s128 samples[MOST_SAMPLES];
		struct hist hist = {};
		size_t count = random_samples(samples, &hist);

		CHECK(hist.min == samples[0] && hist.max == samples[count - 1]);
		for (size_t i = 0; i < ARRAY_SIZE(per_mille); i++) {
			s128 exact = samples[(count * per_mille[i] + 999) / 1000 - 1];
			s128 found = hist_percentile(&hist, per_mille[i] / 10.0);

			CHECK(fabs((double)(found - exact)) <= 0.04 * fabs((double)exact));
			CHECK(found >= hist.min && found <= hist.max);
		}
		hist_clear(&hist);
	}
}

TEST(subtracting_undoes_merging_and_bounds_the_extremes)
{
	for (int round = 0; round < 10 * ROUNDS; round++) {
		struct hist earlier = {}, period = {}, total = {};
		s128 samples[MOST_SAMPLES];

		random_samples(samples, &earlier);
		random_samples(samples, &period);
		hist_merge(&total, &earlier);
		hist_merge(&total, &period);
		hist_subtract(&total, &earlier);
		check_same_buckets(&total, &period);
		CHECK(total.min <= period.min && total.min >= hist_bucket_of(period.min).low);
		CHECK(total.max >= period.max && total.max <= hist_bucket_of(period.max).high);
		CHECK(total.min_is_bound || total.min == period.min);
		CHECK(total.max_is_bound || total.max == period.max);
		CHECK(!total.min_is_bound || period.min >= earlier.min);
		CHECK(!total.max_is_bound || period.max <= earlier.max);
		hist_clear(&earlier);
		hist_clear(&period);
		hist_clear(&total);
	}
}

static u64 read_duration(const char *amount, const char *unit)
{
	char *text __autofree = xasprintf("%s%s", amount, unit);
	u64 ns;

	CHECK(!parse_duration(text, 0, &ns));
	return ns;
}

/* The drawn rows take the sorted samples in turn, and each must include its own. */
static void check_drawing(const struct hist *hist, const s128 *samples)
{
	char *text __autofree = NULL;
	size_t size, next = 0;
	FILE *out = open_memstream(&text, &size);
	char *rest;

	hist_draw(hist, HIST_NS, out, 0);
	fclose(out);
	strtok_r(text, "\n", &rest);
	for (char *line; (line = strtok_r(NULL, "\n", &rest));) {
		char *words[5];

		for (size_t i = 0; i < ARRAY_SIZE(words); i++)
			words[i] = strtok(i ? NULL : line, " ");
		for (u64 count = strtoull(words[4], NULL, 10); count; count--, next++)
			CHECK(samples[next] >= read_duration(words[0], words[1]) &&
			      samples[next] <= read_duration(words[2], words[3]));
	}
	CHECK(next == hist->count);
}

TEST(samples_lie_inside_their_printed_bounds)
{
	s128 samples[MOST_SAMPLES] = { 0, 1, 255, 256, 257, 268, 1ULL << 32 };
	size_t count = 7;

	for (int round = 0; round < ROUNDS; round++) {
		struct hist hist = {};
		u64 base = random_magnitude(45);

		for (size_t i = 0; i < count; i++)
			hist_add(&hist, samples[i]);
		check_drawing(&hist, samples);
		hist_clear(&hist);
		count = 1 + random_below(MOST_SAMPLES);
		for (size_t i = 0; i < count; i++)
			samples[i] = base + random_magnitude(1 + round % 45);
		qsort(samples, count, sizeof(*samples), compare_samples);
	}
}
