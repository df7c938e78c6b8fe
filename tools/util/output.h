/* SPDX-License-Identifier: GPL-2.0 */
/* Where results go. The file of -o keeps its contents until there is a result. */
#ifndef KMARK_UTIL_OUTPUT_H
#define KMARK_UTIL_OUTPUT_H

#include <stdio.h>

#include "util.h"

enum output_mode {
	OUTPUT_STREAM,		/* results follow one another */
	OUTPUT_LIVE,		/* likewise, until the reader has had enough, as head does */
	OUTPUT_REPLACE,		/* each takes the place of the last, atomically */
};

struct output {
	const char *path;
	enum output_mode mode;
	FILE *file;
	bool reader_left;		/* for OUTPUT_LIVE, where it is no error */
	char *target, *temporary;	/* for OUTPUT_REPLACE */
};

/* Dies unless @path can be written, and changes nothing. NULL and "-" are stdout. */
void output_open(struct output *output, const char *path, enum output_mode mode);
/* Dies if the output is the file @input, which holds @what. */
void output_spare(const struct output *output, const char *input, const char *what);
/* Bracket each result. output_end() flushes it, and dies if anything was not written. */
FILE *output_begin(struct output *output);
void output_end(struct output *output);
/* Call it straight after writing, or after output_end(). */
bool output_reader_left(struct output *output);
void output_close(struct output *output);

#endif
