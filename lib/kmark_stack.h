/* SPDX-License-Identifier: GPL-2.0 */
/* Stack helpers: a runtime describes its own frames to kmark stacks. Link with -lkmark-stack. */
#ifndef KMARK_STACK_H
#define KMARK_STACK_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct kmark_stack;

/*
 * Describes the calling thread's stack by calling kmark_stack_add(). It runs as
 * a signal handler does, wherever the thread entered the kernel.
 */
typedef void kmark_stack_helper(struct kmark_stack *stack, void *data);

/*
 * Registers @helper for all threads of this process, and for those that it
 * forks. From then on the library handles SIGTRAP, and passes on those that are
 * not kmark's. Returns 0, or -1 with errno set: EBUSY if there is a helper already.
 */
int kmark_stack_register(kmark_stack_helper *helper, void *data);

/* Adds a frame, the innermost first. @name is copied. Returns false once there is no room. */
bool kmark_stack_add(struct kmark_stack *stack, const char *name);

#ifdef __cplusplus
}
#endif

#endif
