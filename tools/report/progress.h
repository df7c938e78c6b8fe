/* SPDX-License-Identifier: GPL-2.0 */
/* A progress bar on standard error. */
#ifndef KMARK_REPORT_PROGRESS_H
#define KMARK_REPORT_PROGRESS_H

#include "util/util.h"

/* Without this call, or without a terminal, nothing is drawn. */
void progress_enable(void);
/* Cheap enough to call for each event. @total is 0 if it is unknown. */
void progress_step(const char *doing, u64 done, u64 total);
/* Wipes the bar. */
void progress_end(void);

#endif
