// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

#include "table.h"
#include "text.h"

#define GAP 2

void table_columns(struct table *table, const char *headings)
{
	char *copy __autofree = xstrdup(headings);
	char *rest = copy, *heading;

	while ((heading = strsep(&rest, " "))) {
		if (*heading == '>') {
			table->right_aligned |= 1ULL << table->headings.count;
			heading++;
		}
		list_add(&table->headings, text_safe(heading));
	}
}

void table_text(struct table *table, const char *text)
{
	list_add(&table->cells, text_safe(text));
}

void table_cell(struct table *table, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	table_text(table, text);
	free(text);
}

static void print_row(const struct table *table, void **cells, const size_t *widths, FILE *out,
		      int indent)
{
	/* Spaces are held back until text follows, so that no line ends in them. */
	int spaces = indent;

	for (size_t i = 0; i < table->headings.count; i++) {
		const char *cell = cells[i];
		int padding = widths[i] - text_width(cell);
		bool right = table->right_aligned >> i & 1;

		spaces += right ? padding : 0;
		if (*cell) {
			for (; spaces; spaces--)
				putc_unlocked(' ', out);
			fputs(cell, out);
		}
		spaces += GAP + (right ? 0 : padding);
	}
	fputc('\n', out);
}

void table_print(struct table *table, FILE *out, int indent)
{
	size_t *widths __autofree = xzalloc(table->headings.count * sizeof(*widths));
	size_t columns = table->headings.count;

	if (columns && table->cells.count) {
		for (size_t i = 0; i < columns; i++) {
			widths[i] = text_width(table->headings.items[i]);
			for (size_t at = i; at < table->cells.count; at += columns)
				widths[i] = MAX(widths[i], text_width(table->cells.items[at]));
		}
		print_row(table, table->headings.items, widths, out, indent);
		for (size_t at = 0; at + columns <= table->cells.count; at += columns)
			print_row(table, table->cells.items + at, widths, out, indent);
	}
	table_clear(table);
}

void table_print_apart(struct table *table, FILE *out)
{
	if (table->cells.count)
		fputc('\n', out);
	table_print(table, out, 0);
}

void table_clear(struct table *table)
{
	list_clear(&table->headings, free);
	list_clear(&table->cells, free);
	table->right_aligned = 0;
}
