// SPDX-License-Identifier: GPL-2.0
/* The usual pairing in BPF: a preallocated hash, by thread or by the caller's key. */
#include "peer.h"

MAP(starts, HASH, 10240, __u64, __u64);
MAP(histograms, PERCPU_ARRAY, 1, __u32, struct histogram);

static __always_inline int start(__u64 key)
{
	__u64 now = bpf_ktime_get_ns();

	bpf_map_update_elem(&starts, &key, &now, BPF_ANY);
	return 0;
}

static __always_inline int end(__u64 key)
{
	__u64 *begin = bpf_map_lookup_elem(&starts, &key);

	if (begin) {
		count_since(&histograms, *begin);
		bpf_map_delete_elem(&starts, &key);
	}
	return 0;
}

SEC("raw_tp/peer_start")
int start_thread(void *ctx)
{
	return start(bpf_get_current_pid_tgid());
}

SEC("raw_tp/peer_end")
int end_thread(void *ctx)
{
	return end(bpf_get_current_pid_tgid());
}

SEC("raw_tp/peer_start_key")
int start_key(struct bpf_raw_tracepoint_args *ctx)
{
	return start(ctx->args[0]);
}

SEC("raw_tp/peer_end_key")
int end_key(struct bpf_raw_tracepoint_args *ctx)
{
	return end(ctx->args[0]);
}
