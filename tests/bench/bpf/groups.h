/* SPDX-License-Identifier: GPL-2.0 */
/* For the peers of kmark stat --by: a hash map of groups. */
#ifndef GROUPS_H
#define GROUPS_H

#include "peer.h"

struct group {
	struct histogram histogram;
	__u64 sum, min, max;
};

static const struct group new_group = { .min = ~0ULL };

/* Count the interval that has been open since *@begin, and close it. */
static __always_inline void end_in_group(void *groups, const void *key, __u64 *begin)
{
	__u64 ns = bpf_ktime_get_ns() - *begin;
	struct group *group = bpf_map_lookup_elem(groups, key);

	*begin = 0;
	if (!group) {
		bpf_map_update_elem(groups, key, &new_group, BPF_NOEXIST);
		group = bpf_map_lookup_elem(groups, key);
		if (!group)
			return;
	}
	histogram_add(&group->histogram, ns);
	group->sum += ns;
	if (ns < group->min)
		group->min = ns;
	if (ns > group->max)
		group->max = ns;
}

#endif
