// SPDX-License-Identifier: GPL-2.0
/* kmark stat --by fd --where 'len >= 512', on task storage. */
#include "peer.h"

struct start {
	__u64 begin;
	int fd;
};

struct group {
	struct histogram histogram;
	__u64 sum, min, max;
};

TASK_STORAGE(starts, struct start);
MAP(histograms, PERCPU_HASH, 256, int, struct group);

static const struct group new_group = { .min = ~0ULL };

SEC("raw_tp/peer_start")
int start(struct bpf_raw_tracepoint_args *ctx)
{
	struct start *start;

	if (ctx->args[1] < 512)
		return 0;
	start = bpf_task_storage_get(&starts, bpf_get_current_task_btf(), NULL,
				     BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (start) {
		start->fd = ctx->args[0];
		start->begin = bpf_ktime_get_ns();
	}
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	struct start *start = bpf_task_storage_get(&starts, bpf_get_current_task_btf(), NULL, 0);
	struct group *group;
	__u64 ns;

	if (!start || !start->begin)
		return 0;
	ns = bpf_ktime_get_ns() - start->begin;
	start->begin = 0;

	group = bpf_map_lookup_elem(&histograms, &start->fd);
	if (!group) {
		bpf_map_update_elem(&histograms, &start->fd, &new_group, BPF_NOEXIST);
		group = bpf_map_lookup_elem(&histograms, &start->fd);
		if (!group)
			return 0;
	}
	histogram_add(&group->histogram, ns);
	group->sum += ns;
	if (ns < group->min)
		group->min = ns;
	if (ns > group->max)
		group->max = ns;
	return 0;
}
