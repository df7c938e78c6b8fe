// SPDX-License-Identifier: GPL-2.0
/* kmark stat --steps, on task storage, for steps that always come in one order. */
#include "peer.h"

struct start {
	__u64 begin, last;
	__u32 steps;
};

TASK_STORAGE(starts, struct start);
MAP(histograms, PERCPU_ARRAY, 1, __u32, struct histogram);
MAP(phases, PERCPU_ARRAY, 8, __u32, struct histogram);

/* Return: the interval, with its last phase counted; NULL if none is open. */
static __always_inline struct start *end_phase(void)
{
	struct start *start = ender_state(&starts);
	__u64 now = bpf_ktime_get_ns();

	if (!start || !start->begin)
		return NULL;
	count_at(&phases, start->steps++, now - start->last);
	start->last = now;
	return start;
}

SEC("raw_tp/peer_start")
int start(void *ctx)
{
	struct start *start = starter_state(&starts);

	if (start) {
		start->steps = 0;
		start->begin = bpf_ktime_get_ns();
		start->last = start->begin;
	}
	return 0;
}

SEC("raw_tp/peer_step")
int step(void *ctx)
{
	end_phase();
	return 0;
}

SEC("raw_tp/peer_end")
int end(void *ctx)
{
	struct start *start = end_phase();

	if (start) {
		count_at(&histograms, 0, start->last - start->begin);
		start->begin = 0;
	}
	return 0;
}
