// SPDX-License-Identifier: GPL-2.0
/* kmark stat --value len, on task storage. */
#include "peer.h"

struct start {
	__u64 begin, len;
};

struct both {
	struct histogram ns, len;
};

TASK_STORAGE(starts, struct start);
MAP(histograms, PERCPU_ARRAY, 1, __u32, struct both);

SEC("raw_tp/peer_start")
int start(struct bpf_raw_tracepoint_args *ctx)
{
	struct start *start = starter_state(&starts);

	if (start) {
		start->len = ctx->args[1];
		start->begin = bpf_ktime_get_ns();
	}
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	struct start *start = ender_state(&starts);
	__u32 first = 0;
	struct both *both = bpf_map_lookup_elem(&histograms, &first);

	if (start && start->begin && both) {
		histogram_add(&both->ns, bpf_ktime_get_ns() - start->begin);
		histogram_add(&both->len, start->len);
		start->begin = 0;
	}
	return 0;
}
