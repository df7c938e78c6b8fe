// SPDX-License-Identifier: GPL-2.0
/* The cheapest pairing in BPF that survives migration: one open interval a task. */
#include "peer.h"

TASK_STORAGE(starts, __u64);
MAP(histograms, PERCPU_ARRAY, 1, __u32, struct histogram);

SEC("raw_tp/peer_start")
int start(void *ctx)
{
	__u64 *begin = starter_state(&starts);

	if (begin)
		*begin = bpf_ktime_get_ns();
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	__u64 *begin = ender_state(&starts);

	if (begin && *begin) {
		count_since(&histograms, *begin);
		*begin = 0;
	}
	return 0;
}
