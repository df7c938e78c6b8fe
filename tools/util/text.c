// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>
#include <wctype.h>

#include "text.h"

#define UNICODE_MAX 0x10ffff

void text_init(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
}

/* Returns the length of the character at @text, or 0 if it is invalid. */
static size_t decode(const char *text, wchar_t *c)
{
	mbstate_t state = {};
	size_t len = mbrtowc(c, text, strnlen(text, 4), &state);

	return len <= 4 && *c <= UNICODE_MAX ? len : 0;
}

/* The length of the leading run that needs no decoding: nearly always all of it. */
static size_t plain_span(const char *text)
{
	size_t len = 0;

	while (text[len] >= ' ' && text[len] <= '~' && text[len] != '\\')
		len++;
	return len;
}

bool text_is_plain(const char *text)
{
	return !text[plain_span(text)];
}

static bool reorders_text(wchar_t c)
{
	return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static char *escape(const char *text, bool for_terminal)
{
	size_t plain = plain_span(text);
	char *result = must(malloc(plain + strlen(text + plain) * strlen("\\xHH") + 1));
	char *out = mempcpy(result, text, plain);

	text += plain;
	while (*text) {
		wchar_t c;
		size_t len = decode(text, &c);

		if (!len || (for_terminal && (!iswprint(c) || reorders_text(c)))) {
			out += sprintf(out, "\\x%02x", (unsigned char)*text++);
			continue;
		}
		if (for_terminal && c == '\\')
			*out++ = '\\';
		out = mempcpy(out, text, len);
		text += len;
	}
	*out = '\0';
	return result;
}

char *text_safe(const char *text)
{
	return escape(text, true);
}

void text_print(const char *text, FILE *out)
{
	char *safe __autofree = text_is_plain(text) ? NULL : text_safe(text);

	fputs(safe ?: text, out);
}

void text_printf(FILE *out, const char *fmt, ...)
{
	char *text __autofree = NULL;
	va_list args;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	text_print(text, out);
}

char *text_utf8(const char *text)
{
	return escape(text, false);
}

size_t text_width(const char *text)
{
	size_t width = plain_span(text);

	text += width;
	while (*text) {
		wchar_t c;
		size_t len = decode(text, &c);

		width += len ? MAX(wcwidth(c), 0) : 1;
		text += len ?: 1;
	}
	return width;
}

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t text_distance(const char *a, const char *b)
{
	size_t rows = strlen(a), columns = strlen(b);
	/* The last three rows of the table of distances between prefixes. */
	size_t *cells __autofree = xzalloc(3 * (columns + 1) * sizeof(*cells));
	size_t *row = cells, *above = row + columns + 1, *second_above = above + columns + 1;

	for (size_t j = 0; j <= columns; j++)
		row[j] = j;
	for (size_t i = 1; i <= rows; i++) {
		size_t *spare = second_above;

		second_above = above;
		above = row;
		row = spare;
		row[0] = i;
		for (size_t j = 1; j <= columns; j++) {
			row[j] = MIN(above[j], row[j - 1]) + 1;
			row[j] = MIN(row[j], above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], second_above[j - 2] + 1);
		}
	}
	return row[columns];
}
