// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "task_sample.h"

#define PERIOD_NS	500000
/* The most that perf allows. */
#define STACK_BYTES	65528
/* Room for the one sample, so that it never wraps. */
#define RING_BYTES	((size_t)getpagesize() + (128 << 10))

bool task_sample_open(struct task_sample *sample, pid_t tid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = PERIOD_NS,
		.sample_type = PERF_SAMPLE_CALLCHAIN,
		.exclude_callchain_user = true,
		.disabled = true,
		.wakeup_events = 1,
	};
	void *ring;

	*sample = (struct task_sample){};
	user_sample_request(&attr, STACK_BYTES);
	sample->fd = syscall(SYS_perf_event_open, &attr, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (sample->fd < 0)
		return false;
	ring = mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, sample->fd, 0);
	if (ring != MAP_FAILED)
		sample->ring = ring;
	/* The event turns itself off after one sample. */
	return sample->ring && !ioctl(sample->fd, PERF_EVENT_IOC_REFRESH, 1);
}

static void parse(struct task_sample *sample, const u64 *word)
{
	u64 nr_frames = *word++;

	sample->kernel_frames = word;
	sample->nr_kernel_frames = nr_frames;
	if (nr_frames && *word == PERF_CONTEXT_KERNEL) {
		sample->kernel_frames++;
		sample->nr_kernel_frames--;
	}
	sample->user = user_sample_parse(word + nr_frames);
}

bool task_sample_wait(struct task_sample *sample, int timeout_ms)
{
	const char *data = (const char *)sample->ring + getpagesize();
	const struct perf_event_header *header;
	u64 head;

	poll(&(struct pollfd){ .fd = sample->fd, .events = POLLIN }, 1, timeout_ms);
	/* Pairs with the kernel's barrier in perf_output_put_handle(). */
	head = __atomic_load_n(&sample->ring->data_head, __ATOMIC_ACQUIRE);
	for (u64 at = 0; at < head; at += header->size) {
		header = (const void *)(data + at);
		if (header->type == PERF_RECORD_SAMPLE) {
			parse(sample, (const u64 *)(header + 1));
			return true;
		}
	}
	return false;
}

void task_sample_close(struct task_sample *sample)
{
	if (sample->ring)
		munmap(sample->ring, RING_BYTES);
	if (sample->fd >= 0)
		close(sample->fd);
}
