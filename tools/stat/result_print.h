/* SPDX-License-Identifier: GPL-2.0 */
/* The three forms of a stat result. Each is in the file that bears its name. */
#ifndef KMARK_STAT_RESULT_PRINT_H
#define KMARK_STAT_RESULT_PRINT_H

#include "proc/catalog.h"
#include "result.h"

/* @catalog tells where the intervals that are still open have started. */
void result_print_text(const struct result *result, const struct catalog *catalog, FILE *out);
void result_print_json(const struct result *result, const struct catalog *catalog, FILE *out);
/* All at once, since a metric's lines must stand together. */
void results_print_prometheus(const struct list *results, FILE *out);

#endif
