/* SPDX-License-Identifier: GPL-2.0 */
/* Filter expressions, parsed into comparisons that each say which comes next. */
#ifndef MARKER_FILTER_H
#define MARKER_FILTER_H

#include "line.h"

#define FILTER_MAX_TESTS	32
#define FILTER_REJECT		(-1)
#define FILTER_ACCEPT		(-2)

/* How well the markers seen so far suit a field's use. */
enum field_luck {
	FIELD_UNKNOWN,
	FIELD_WRONG_TYPE,
	FIELD_FOUND,
};

/* A field, as a user named it. */
struct field_name {
	char text[sizeof("end_") + MARKER_LABEL_MAX];
	int column;
	enum field_luck luck;
	const char *wrong_type;
};

enum filter_op {
	FILTER_EQ,
	FILTER_NE,
	FILTER_LE,
	FILTER_GE,
	FILTER_LT,
	FILTER_GT,
	FILTER_BITS,
	FILTER_GLOB,
};

struct filter_test {
	struct field_name field;
	enum filter_op op;
	const char *text;
	bool is_number;
	bool negative;
	u64 magnitude;
	s8 next[2];	/* by result: a later test, FILTER_REJECT or FILTER_ACCEPT */
};

struct filter {
	int nr_tests;
	int texts_len;
	struct filter_test tests[FILTER_MAX_TESTS];
	char texts[LINE_MAX_LEN + 1];
};

int marker_field_name_parse(struct line *line, struct field_name *name);
int marker_filter_parse(struct line *line, struct filter *filter);

#endif
