// SPDX-License-Identifier: GPL-2.0
/* The cheapest pairing in BPF that survives migration: one open interval a task. */
#include "peer.h"

TASK_STORAGE(starts, __u64);
MAP(histograms, PERCPU_ARRAY, 1, __u32, struct histogram);

SEC("raw_tp/peer_start")
int start(void *ctx)
{
	__u64 *begin = bpf_task_storage_get(&starts, bpf_get_current_task_btf(), NULL,
					    BPF_LOCAL_STORAGE_GET_F_CREATE);

	if (begin)
		*begin = bpf_ktime_get_ns();
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	__u64 *begin = bpf_task_storage_get(&starts, bpf_get_current_task_btf(), NULL, 0);

	if (begin && *begin) {
		count_since(&histograms, *begin);
		*begin = 0;
	}
	return 0;
}
