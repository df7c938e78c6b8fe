/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a stack, named. Each function appends to a list, the outermost frame first. */
#ifndef KMARK_STACKS_FRAMES_H
#define KMARK_STACKS_FRAMES_H

#include "page/flame.h"
#include "process.h"
#include "util/context.h"

/* For free(). */
struct frame {
	enum frame_kind kind;
	char name[];
};

/* Likewise. */
struct kernel_symbol {
	u64 address;
	char name[];
};

void frames_add(struct list *frames, const char *name, enum frame_kind kind);
/* The task's name, or the interrupt's label. */
void frames_add_task(struct list *frames, const char *comm, enum context context);
void frames_add_script(struct list *frames, const struct description *description);
/* @space is the process's at the time of @sample. Returns false if outer frames are missing. */
bool frames_add_user(struct list *frames, struct unwinder *unwinder, struct process *process,
		     const struct space *space, const struct perf_record *sample);
/* @addresses has @size bytes, the innermost first. @symbols holds struct kernel_symbol. */
void frames_add_kernel(struct list *frames, const struct index *symbols, const char *addresses,
		       size_t size, enum context context);

#endif
