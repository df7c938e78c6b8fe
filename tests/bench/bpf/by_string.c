// SPDX-License-Identifier: GPL-2.0
/* kmark stat --by dev, for a string of up to 15 bytes, on task storage. */
#include "groups.h"

struct name {
	char text[16];
};

struct start {
	__u64 begin;
	struct name dev;
};

TASK_STORAGE(starts, struct start);
MAP(histograms, PERCPU_HASH, 256, struct name, struct group);

SEC("raw_tp/peer_start_text")
int start(struct bpf_raw_tracepoint_args *ctx)
{
	struct start *start = starter_state(&starts);

	if (start) {
		start->dev = (struct name){};
		bpf_probe_read_kernel_str(&start->dev, sizeof(start->dev), (void *)ctx->args[1]);
		start->begin = bpf_ktime_get_ns();
	}
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	struct start *start = ender_state(&starts);

	if (start && start->begin)
		end_in_group(&histograms, &start->dev, &start->begin);
	return 0;
}
