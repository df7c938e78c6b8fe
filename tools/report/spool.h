/* SPDX-License-Identifier: GPL-2.0 */
/* A stack of bytes that keeps only its top in memory, and the rest in a temporary file. */
#ifndef KMARK_REPORT_SPOOL_H
#define KMARK_REPORT_SPOOL_H

#include <stdio.h>

#include "util/util.h"

/* All zeroes is an empty one. */
struct spool {
	char *top;
	size_t used, room;
	FILE *file;
	u64 in_file;
};

void spool_push(struct spool *spool, const void *bytes, size_t size);
/* Takes off the last @size bytes, which must be there. They last until the next call. */
const void *spool_pop(struct spool *spool, size_t size);
void spool_clear(struct spool *spool);

#endif
