/* SPDX-License-Identifier: GPL-2.0 */
/* One perf sample of a thread that is running, of which /proc tells nothing. */
#ifndef KMARK_SLOW_TASK_SAMPLE_H
#define KMARK_SLOW_TASK_SAMPLE_H

#include <sys/types.h>

#include "unwind/unwind.h"

/* Its pointers last until task_sample_close(). */
struct task_sample {
	const u64 *kernel_frames;
	size_t nr_kernel_frames;
	struct unwind_registers registers;	/* none, without 64-bit user code */
	const char *stack;			/* from SP up */
	size_t stack_size;

	/* Private. */
	int fd;
	struct perf_event_mmap_page *ring;
};

/* Returns false, with errno, if perf refuses. */
bool task_sample_open(struct task_sample *sample, pid_t tid);
/* Returns whether the sample has been taken. */
bool task_sample_wait(struct task_sample *sample, int timeout_ms);
/* For unwind_thread.read. */
bool task_sample_read(void *sample, u64 address, u64 *word);
void task_sample_close(struct task_sample *sample);

#endif
