/* SPDX-License-Identifier: GPL-2.0 */
/* Reads back what stat --json has saved. */
#ifndef KMARK_STAT_RESULT_LOAD_H
#define KMARK_STAT_RESULT_LOAD_H

#include "result.h"

/* Periods, and results saved one after another, are added up. "-" is stdin. Dies of bad input. */
struct result *result_load(const char *path);

#endif
