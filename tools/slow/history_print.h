/* SPDX-License-Identifier: GPL-2.0 */
/* A history as text, and as JSON. */
#ifndef KMARK_SLOW_HISTORY_PRINT_H
#define KMARK_SLOW_HISTORY_PRINT_H

#include "history.h"
#include "util/map.h"

/* Which fields are bytes, as records do not say. It outlasts modules. All zeroes is a new one. */
struct byte_fields {
	struct map by_name;
};

/* Looks at the markers that exist now, unless @name is known. */
void byte_fields_learn(struct byte_fields *fields, const char *name);
void byte_fields_clear(struct byte_fields *fields);

void history_print_text(const struct history *history, const struct byte_fields *fields, FILE *out);
void history_print_json(const struct history *history, FILE *out);

#endif
