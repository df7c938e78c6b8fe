/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A per-CPU log-linear histogram of 64-bit values. Each power of two has 16
 * buckets, so the middle of one is within 3.2% of all that it holds.
 */
#ifndef MARKER_HISTOGRAM_H
#define MARKER_HISTOGRAM_H

#include <linux/bitops.h>
#include <linux/percpu.h>
#include <linux/seq_file.h>

#define HISTOGRAM_SUB_BITS	4
#define HISTOGRAM_BUCKETS	((64 - HISTOGRAM_SUB_BITS + 1) << HISTOGRAM_SUB_BITS)

struct histogram {
	u64 min;
	u64 max;
	u64 sum;
	u64 sum_high;
	u64 buckets[HISTOGRAM_BUCKETS];
};

static __always_inline unsigned long histogram_bucket(u64 value)
{
	unsigned long shift = __fls(value | BIT(HISTOGRAM_SUB_BITS)) - HISTOGRAM_SUB_BITS;

	/* In two steps that gcc cannot reorder, for it would copy both operands first. */
	value >>= shift;
	asm("" : "+r" (value), "+r" (shift));
	return (shift << HISTOGRAM_SUB_BITS) + value;
}

static inline u64 histogram_low(unsigned int bucket)
{
	unsigned int shift = max(bucket >> HISTOGRAM_SUB_BITS, 1U) - 1;

	return (u64)(bucket - (shift << HISTOGRAM_SUB_BITS)) << shift;
}

static inline u64 histogram_high(unsigned int bucket)
{
	return bucket + 1 < HISTOGRAM_BUCKETS ? histogram_low(bucket + 1) - 1 : U64_MAX;
}

void marker_histogram_add(struct histogram __percpu *histogram, u64 value);

/*
 * For durations, where one CPU's add up to 584 years before the sum needs a
 * carry. Return: false, with nothing done, for a new minimum or maximum.
 */
static __always_inline bool histogram_try_add_ns(struct histogram __percpu *histogram, u64 ns)
{
	if (unlikely(ns < raw_cpu_read(histogram->min) || ns > raw_cpu_read(histogram->max)))
		return false;
	this_cpu_add(histogram->sum, ns);
	this_cpu_inc(histogram->buckets[histogram_bucket(ns)]);
	return true;
}

static __always_inline void histogram_add_ns(struct histogram __percpu *histogram, u64 ns)
{
	if (!histogram_try_add_ns(histogram, ns))
		marker_histogram_add(histogram, ns);
}

/* The sum of histograms. */
struct histogram_total {
	u64 count;
	u64 min;
	u64 max;
	__uint128_t sum;
	u64 buckets[HISTOGRAM_BUCKETS];
};

void marker_histogram_init(struct histogram __percpu *histogram);
void marker_histogram_clear(struct histogram_total *total);
void marker_histogram_read(struct histogram_total *total, const struct histogram __percpu *histogram);
void marker_histogram_merge(struct histogram_total *total, const struct histogram_total *part);
void marker_histogram_show_ns(struct seq_file *m, const struct histogram_total *total);
void marker_histogram_show_value(struct seq_file *m, const struct histogram_total *negative,
				 const struct histogram_total *positive);

#endif
