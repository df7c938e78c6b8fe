// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "significance.h"

/* From here on the normal curve is as good as the exact sum, and takes no time. */
#define LARGE_VARIANCE	1e4
#define NEGLIGIBLE	1e-12

/* How many of @draws fall to side A, if chance alone decides. */
struct distribution {
	long double draws, size_a, size_b;
	long double least, most, variance;
	long double (*log_probability)(const struct distribution *law, long double hits);
};

static long double log_choose(long double n, long double k)
{
	return lgammal(n + 1) - lgammal(k + 1) - lgammal(n - k + 1);
}

static long double hypergeometric(const struct distribution *law, long double hits)
{
	return log_choose(law->size_a, hits) + log_choose(law->size_b, law->draws - hits) -
	       log_choose(law->size_a + law->size_b, law->draws);
}

static long double binomial(const struct distribution *law, long double hits)
{
	long double total = law->size_a + law->size_b;

	return log_choose(law->draws, hits) + hits * logl(law->size_a / total) +
	       (law->draws - hits) * logl(law->size_b / total);
}

/* Twice the chance of @hits, or of anything further from the mean on that side. */
static double two_sided(const struct distribution *law, long double hits)
{
	long double mean = law->draws * law->size_a / (law->size_a + law->size_b), tail = 0;
	int direction = hits < mean ? -1 : 1;

	if (law->variance > LARGE_VARIANCE)
		return erfcl(fmaxl(fabsl(hits - mean) - 0.5, 0) / sqrtl(2 * law->variance));
	while (hits >= law->least && hits <= law->most && tail < 0.5) {
		long double term = expl(law->log_probability(law, hits));

		tail += term;
		if (term <= tail * NEGLIGIBLE)
			break;
		hits += direction;
	}
	return fminl(2 * tail, 1);
}

/* That samples of @a and of @b are as likely to be at or below @limit. */
static double split_p_value(const struct hist *a, const struct hist *b, s128 limit)
{
	long double hits = hist_count_up_to(a, limit), draws = hits + hist_count_up_to(b, limit);
	long double total = (long double)a->count + b->count;
	struct distribution law = {
		.draws = draws, .size_a = a->count, .size_b = b->count,
		.least = fmaxl(draws - b->count, 0),
		.most = fminl(draws, a->count),
		.variance = draws * (a->count / total) * (b->count / total) * (total - draws) /
			    (total - 1),
		.log_probability = hypergeometric,
	};

	return two_sided(&law, hits);
}

double percentile_p_value(const struct hist *a, const struct hist *b, double percent)
{
	const struct bucket *bucket;
	struct hist pooled = {};
	double p;

	hist_merge(&pooled, a);
	hist_merge(&pooled, b);
	bucket = hist_percentile_bucket(&pooled, percent);
	/* The pooled percentile is somewhere in its bucket: try both edges, and pay for two. */
	p = 2 * fmin(split_p_value(a, b, bucket->low - 1), split_p_value(a, b, bucket->high));
	hist_clear(&pooled);
	return fmin(p, 1);
}

double rate_p_value(u64 count_a, u64 elapsed_a, u64 count_b, u64 elapsed_b)
{
	long double draws = (long double)count_a + count_b;
	long double share = elapsed_a / ((long double)elapsed_a + elapsed_b);
	struct distribution law = {
		.draws = draws, .size_a = elapsed_a, .size_b = elapsed_b,
		.most = draws,
		.variance = draws * share * (1 - share),
		.log_probability = binomial,
	};

	return elapsed_a && elapsed_b ? two_sided(&law, count_a) : 1;
}
