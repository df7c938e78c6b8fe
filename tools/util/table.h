/* SPDX-License-Identifier: GPL-2.0 */
/* Text in aligned columns. */
#ifndef KMARK_UTIL_TABLE_H
#define KMARK_UTIL_TABLE_H

#include <stdio.h>

#include "util.h"

/* All zeroes is an empty one. */
struct table {
	struct list headings, cells;
	u64 right_aligned;	/* a bit for each column */
};

/* Adds columns: "NAME >COUNT" is two, the second aligned to the right. */
void table_columns(struct table *table, const char *headings);
/* These two add the next cell, row by row. The text is made safe for terminals here. */
void table_text(struct table *table, const char *text);
__printf(2, 3) void table_cell(struct table *table, const char *fmt, ...);
/* Prints @table, unless it has no rows, and empties it. */
void table_print(struct table *table, FILE *out, int indent);
/* The same, after a blank line. */
void table_print_apart(struct table *table, FILE *out);
void table_clear(struct table *table);

#endif
