/* SPDX-License-Identifier: GPL-2.0 */
/* One perf sample of a thread that is running, of which /proc tells nothing. */
#ifndef KMARK_SLOW_TASK_SAMPLE_H
#define KMARK_SLOW_TASK_SAMPLE_H

#include "unwind/user_sample.h"

#include <sys/types.h>

/* Its pointers last until task_sample_close(). */
struct task_sample {
	const u64 *kernel_frames;
	size_t nr_kernel_frames;
	struct user_sample user;

	/* Private. */
	int fd;
	struct perf_event_mmap_page *ring;
};

/* Returns false, with errno, if perf refuses. */
bool task_sample_open(struct task_sample *sample, pid_t tid);
/* Returns whether the sample has been taken. */
bool task_sample_wait(struct task_sample *sample, int timeout_ms);
void task_sample_close(struct task_sample *sample);

#endif
