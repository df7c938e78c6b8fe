/* SPDX-License-Identifier: GPL-2.0 */
/* Where results go. The file of -o keeps its contents until there is a result. */
#ifndef KMARK_UTIL_OUTPUT_H
#define KMARK_UTIL_OUTPUT_H

#include <stdio.h>

#include "util.h"

enum output_mode {
	OUTPUT_STREAM,		/* results follow one another */
	OUTPUT_REPLACE,		/* each takes the place of the last, atomically */
};

struct output {
	const char *path;
	FILE *file;
	char *target, *temporary;	/* for OUTPUT_REPLACE */
};

/* Dies unless @path can be written, and changes nothing. NULL and "-" are stdout. */
void output_open(struct output *output, const char *path, enum output_mode mode);
/* Bracket each result. output_end() flushes it, and dies if anything was not written. */
FILE *output_begin(struct output *output);
void output_end(struct output *output);
void output_close(struct output *output);

#endif
