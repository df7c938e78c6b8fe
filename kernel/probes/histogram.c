// SPDX-License-Identifier: GPL-2.0
/* Fill, add up and print histograms. */
#include <linux/math64.h>

#include "histogram.h"

void marker_histogram_init(struct histogram __percpu *histogram)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		per_cpu_ptr(histogram, cpu)->min = U64_MAX;
}

void marker_histogram_add(struct histogram __percpu *histogram, u64 value)
{
	u64 seen;

	while (value < (seen = this_cpu_read(histogram->min)))
		this_cpu_cmpxchg(histogram->min, seen, value);
	while (value > (seen = this_cpu_read(histogram->max)))
		this_cpu_cmpxchg(histogram->max, seen, value);
	/* Pairs with smp_rmb() in marker_histogram_read(). */
	smp_wmb();
	if (this_cpu_add_return(histogram->sum, value) < value)
		this_cpu_inc(histogram->sum_high);
	this_cpu_inc(histogram->buckets[histogram_bucket(value)]);
}

void marker_histogram_clear(struct histogram_total *total)
{
	memset(total, 0, sizeof(*total));
	total->min = U64_MAX;
}

/* Add all CPUs of @histogram to @total. */
void marker_histogram_read(struct histogram_total *total, const struct histogram __percpu *histogram)
{
	unsigned int cpu, i;

	for_each_possible_cpu(cpu) {
		const struct histogram *mine = per_cpu_ptr(histogram, cpu);
		unsigned int last = histogram_bucket(READ_ONCE(mine->max));

		for (i = histogram_bucket(READ_ONCE(mine->min)); i <= last; i++) {
			u64 count = READ_ONCE(mine->buckets[i]);

			total->buckets[i] += count;
			total->count += count;
		}
		/* The extremes cover all that was counted. Pairs with marker_histogram_add(). */
		smp_rmb();
		total->min = min(total->min, READ_ONCE(mine->min));
		total->max = max(total->max, READ_ONCE(mine->max));
		total->sum += (__uint128_t)READ_ONCE(mine->sum_high) << 64 | READ_ONCE(mine->sum);
	}
}

#define for_each_bucket(i, total) \
	for (i = histogram_bucket((total)->min); i <= histogram_bucket((total)->max); i++)

void marker_histogram_merge(struct histogram_total *total, const struct histogram_total *part)
{
	unsigned int i;

	for_each_bucket(i, part)
		total->buckets[i] += part->buckets[i];
	total->count += part->count;
	total->sum += part->sum;
	total->min = min(total->min, part->min);
	total->max = max(total->max, part->max);
}

/* printk has no conversion for 128 bits, and the kernel no division. */
static void show_wide(struct seq_file *m, const char *key, __int128 number)
{
	__uint128_t rest = number < 0 ? -number : number;
	char digits[41], *first = digits + sizeof(digits) - 1;

	*first = '\0';
	do {
		u64 high = rest >> 64;
		u64 middle = (high % 10) << 32 | (u32)(rest >> 32);
		u64 low = (middle % 10) << 32 | (u32)rest;

		*--first = '0' + low % 10;
		rest = (__uint128_t)(high / 10) << 64 | (middle / 10) << 32 | low / 10;
	} while (rest);
	seq_printf(m, " %s=%s%s", key, number < 0 ? "-" : "", first);
}

static void show_buckets(struct seq_file *m, const struct histogram_total *total,
			 const char *separator)
{
	unsigned int i;

	for_each_bucket(i, total) {
		if (!total->buckets[i])
			continue;
		seq_printf(m, "%s%llu:%llu:%llu", separator, histogram_low(i), histogram_high(i),
			   total->buckets[i]);
		separator = ",";
	}
}

void marker_histogram_show_ns(struct seq_file *m, const struct histogram_total *total)
{
	seq_printf(m, " count=%llu", total->count);
	show_wide(m, "sum_ns", total->count ? total->sum : 0);
	if (!total->count)
		return;
	seq_printf(m, " min_ns=%llu max_ns=%llu", total->min, total->max);
	show_buckets(m, total, " hist_ns=");
}

/* @negative holds magnitudes. */
void marker_histogram_show_value(struct seq_file *m, const struct histogram_total *negative,
				 const struct histogram_total *positive)
{
	const char *separator = " value_hist=";
	int i;

	seq_printf(m, " value_count=%llu", negative->count + positive->count);
	show_wide(m, "value_sum", positive->sum - negative->sum);
	if (!negative->count && !positive->count)
		return;
	show_wide(m, "value_min", negative->count ? -(__int128)negative->max : positive->min);
	show_wide(m, "value_max", positive->count ? positive->max : -(__int128)negative->min);
	for (i = histogram_bucket(negative->max); i > 0; i--) {
		if (!negative->buckets[i])
			continue;
		seq_printf(m, "%s-%llu:-%llu:%llu", separator, min(histogram_high(i), BIT_ULL(63)),
			   histogram_low(i), negative->buckets[i]);
		separator = ",";
	}
	show_buckets(m, positive, separator);
}
