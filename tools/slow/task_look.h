/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a thread's state and stacks, from /proc or from a perf sample. */
#ifndef KMARK_SLOW_TASK_LOOK_H
#define KMARK_SLOW_TASK_LOOK_H

#include <stdio.h>
#include <sys/types.h>

#include "util/util.h"

/*
 * Prints each key of task_stacks() as a line of JSON, as soon as it is known.
 * It may hang, and frees nothing: it is for a process of its own.
 */
void task_look(pid_t tid, u64 alive_at, FILE *findings);

#endif
