/* SPDX-License-Identifier: GPL-2.0 */
/* Foreign text made fit to print. Every string returned is the caller's to free. */
#ifndef KMARK_UTIL_TEXT_H
#define KMARK_UTIL_TEXT_H

#include <stdio.h>

#include "util.h"

/* Makes the functions below read UTF-8, whatever the user's locale. */
void text_init(void);
/* For terminals: one line, with \xHH for controls and invalid UTF-8, and \\ for \. */
char *text_safe(const char *text);
/* Prints what text_safe() gives. */
void text_print(const char *text, FILE *out);
__printf(2, 3) void text_printf(FILE *out, const char *fmt, ...);
/* Whether it is printable ASCII with no \, which none of these functions changes. */
bool text_is_plain(const char *text);
/* For formats that do their own escaping: \xHH for invalid UTF-8 only. */
char *text_utf8(const char *text);
/* The columns that safe text takes. */
size_t text_width(const char *text);
/* The edits (insert, delete, replace, swap; case is ignored) from @a to @b. */
size_t text_distance(const char *a, const char *b);

#endif
