/* SPDX-License-Identifier: GPL-2.0 */
/* The symbol map that a JIT compiler writes for perf, /tmp/perf-PID.map. */
#ifndef KMARK_STACKS_JIT_H
#define KMARK_STACKS_JIT_H

#include <stdio.h>
#include <sys/types.h>

#include "util/util.h"

/* All zeroes is an empty one. */
struct jit_map {
	void *root;
	char *path;
	off_t offset;
};

/* Takes in what the process has added to its map, if it has one. */
void jit_update(struct jit_map *map, pid_t pid);
/* Takes in the whole lines of @file, "START SIZE NAME" in hex, and leaves a partial one unread. */
void jit_read(struct jit_map *map, FILE *file);
/* The name of the latest code at @address, or NULL. Valid until the map changes. */
const char *jit_name(const struct jit_map *map, u64 address);
void jit_clear(struct jit_map *map);

#endif
