/* SPDX-License-Identifier: GPL-2.0 */
/* A history as text, and as JSON. */
#ifndef KMARK_SLOW_HISTORY_PRINT_H
#define KMARK_SLOW_HISTORY_PRINT_H

#include "byte_fields.h"
#include "history.h"

void history_print_text(const struct history *history, const struct byte_fields *fields, FILE *out);
void history_print_json(const struct history *history, FILE *out);

#endif
