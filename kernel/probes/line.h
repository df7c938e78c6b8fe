/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a control line, and saying where it is wrong. */
#ifndef MARKER_LINE_H
#define MARKER_LINE_H

#include <linux/marker_format.h>

#define LINE_MAX_LEN	1023

struct line_error {
	int column;
	char text[512];
};

struct line {
	char text[LINE_MAX_LEN + 1];
	const char *at;
	struct line_error *error;
};

/* A part of a line. */
struct word {
	const char *text;
	int len;
};

static inline int line_column(const struct line *line, const char *at)
{
	return at - line->text;
}

__printf(3, 4) int marker_refuse(struct line_error *error, int column, const char *format, ...);

/* Refuse @line, pointing to @at. */
#define line_refuse(line, at, ...) marker_refuse((line)->error, line_column(line, at), __VA_ARGS__)

struct word marker_line_word(struct line *line);
bool marker_word_is(struct word word, const char *text);
bool marker_word_option(struct word *word, const char *key);
int marker_word_number(struct line *line, struct word word, u64 least, u64 most, u64 *number);
int marker_line_pattern(struct line *line, char *pattern);
int marker_line_end(struct line *line);

#endif
