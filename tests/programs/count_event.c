// SPDX-License-Identifier: GPL-2.0
/* usage: count_event ID. Count a trace event in this process, in the way that needs least privilege. */
#include "torture.h"

int main(int argc, char **argv)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = argc == 2 ? atoi(argv[1]) : 0,
		.exclude_kernel = 1,
	};

	must(syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0));
	return 0;
}
