/* SPDX-License-Identifier: GPL-2.0 */
/* Where a thread is now, found without ptrace or signals. */
#ifndef KMARK_SLOW_TASK_STACK_H
#define KMARK_SLOW_TASK_STACK_H

#include <json-c/json_types.h>
#include <sys/types.h>

#include "util/util.h"

/*
 * Returns an object with whichever it can have of "state", "kernel_stack" and
 * "user_stack", and with "stack_note" to say why anything is missing. A thread
 * that began after @alive_at, on now_ns()'s clock, is not the one that is meant.
 */
struct json_object *task_stacks(pid_t tid, u64 alive_at);
/* Call it now and then, lest the processes that hung in task_stacks() stay as zombies. */
void task_stacks_reap(void);

#endif
