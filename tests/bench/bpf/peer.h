/* SPDX-License-Identifier: GPL-2.0 */
/* What the BPF peers share. Each counts into a per-CPU map named "histograms". */
#ifndef PEER_H
#define PEER_H

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

#define BUCKETS 64

#define MAP(name, kind, entries, key_type, value_type)	\
	struct {					\
		__uint(type, BPF_MAP_TYPE_##kind);	\
		__uint(max_entries, entries);		\
		__type(key, key_type);			\
		__type(value, value_type);		\
	} name SEC(".maps")

#define TASK_STORAGE(name, value_type)				\
	struct {						\
		__uint(type, BPF_MAP_TYPE_TASK_STORAGE);	\
		__uint(map_flags, BPF_F_NO_PREALLOC);		\
		__type(key, int);				\
		__type(value, value_type);			\
	} name SEC(".maps")

struct histogram {
	__u64 buckets[BUCKETS];
};

/* BPF has no instruction for the highest bit. */
static __always_inline void histogram_add(struct histogram *histogram, __u64 ns)
{
	__u64 bucket = 0;

#pragma unroll
	for (int shift = 32; shift; shift /= 2) {
		if (ns >> shift) {
			ns >>= shift;
			bucket += shift;
		}
	}
	histogram->buckets[bucket % BUCKETS]++;
}

/* For an array of one histogram. */
static __always_inline void count_since(void *histograms, __u64 begin)
{
	__u64 ns = bpf_ktime_get_ns() - begin;
	__u32 first = 0;
	struct histogram *histogram = bpf_map_lookup_elem(histograms, &first);

	if (histogram)
		histogram_add(histogram, ns);
}

#endif
