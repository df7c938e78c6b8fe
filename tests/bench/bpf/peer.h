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

/* For an array of histograms. */
static __always_inline void count_at(void *histograms, __u32 index, __u64 value)
{
	struct histogram *histogram = bpf_map_lookup_elem(histograms, &index);

	if (histogram)
		histogram_add(histogram, value);
}

static __always_inline void count_since(void *histograms, __u64 begin)
{
	count_at(histograms, 0, bpf_ktime_get_ns() - begin);
}

#define starter_state(starts) \
	bpf_task_storage_get(starts, bpf_get_current_task_btf(), NULL, BPF_LOCAL_STORAGE_GET_F_CREATE)
#define ender_state(starts) bpf_task_storage_get(starts, bpf_get_current_task_btf(), NULL, 0)

#endif
