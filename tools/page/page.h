/* SPDX-License-Identifier: GPL-2.0 */
/* A self-contained HTML page: JSON, and the scripts in page/ that draw it. */
#ifndef KMARK_PAGE_H
#define KMARK_PAGE_H

#include <json-c/json_types.h>
#include <stdio.h>

#include "util/util.h"

/* The files of page/, built in. */
extern const char page_style[], page_script[];

/* An object to add sections' data to. @notes holds strings that are safe to print, or is NULL. */
struct json_object *page_data(const char *title, const struct list *notes);
/* Foreign text, spelt as a terminal gets it. */
struct json_object *page_text(const char *text);
/* Frees @data. */
void page_print(struct json_object *data, FILE *out);

#endif
