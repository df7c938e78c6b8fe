// SPDX-License-Identifier: GPL-2.0
/* kmark stat --by pid, on task storage. */
#include "groups.h"

TASK_STORAGE(starts, __u64);
MAP(histograms, PERCPU_HASH, 256, __u32, struct group);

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
	__u32 pid = bpf_get_current_pid_tgid();

	if (begin && *begin)
		end_in_group(&histograms, &pid, begin);
	return 0;
}
