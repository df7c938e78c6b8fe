/* SPDX-License-Identifier: GPL-2.0 */
/* The registers and the copy of the stack that perf takes of a thread's user side. */
#ifndef KMARK_UNWIND_USER_SAMPLE_H
#define KMARK_UNWIND_USER_SAMPLE_H

#include <linux/perf_event.h>

#include "unwind.h"

/* All zeroes is that of a task with no user side. Its pointers lead into perf's record. */
struct user_sample {
	const u64 *registers;	/* in perf's order */
	bool can_unwind;	/* it is x86-64 or arm64 code */
	const char *stack;	/* from SP up */
	u64 stack_size;
};

/* Makes them the last two parts of @attr's samples. */
void user_sample_request(struct perf_event_attr *attr, size_t stack_bytes);
/* @word is where those parts begin. */
struct user_sample user_sample_parse(const u64 *word);
/* A thread that reads from @sample, and still lacks its mappings. */
struct unwind_thread user_sample_thread(struct user_sample *sample);

#endif
