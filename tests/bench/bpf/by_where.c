// SPDX-License-Identifier: GPL-2.0
/* kmark stat --by fd --where 'len >= 512', on task storage. */
#include "groups.h"

struct start {
	__u64 begin;
	int fd;
};

TASK_STORAGE(starts, struct start);
MAP(histograms, PERCPU_HASH, 256, int, struct group);

SEC("raw_tp/peer_start")
int start(struct bpf_raw_tracepoint_args *ctx)
{
	struct start *start = ctx->args[1] >= 512 ? starter_state(&starts) : NULL;

	if (start) {
		start->fd = ctx->args[0];
		start->begin = bpf_ktime_get_ns();
	}
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	struct start *start = ender_state(&starts);

	if (start && start->begin)
		end_in_group(&histograms, &start->fd, &start->begin);
	return 0;
}
