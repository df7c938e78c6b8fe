/* SPDX-License-Identifier: GPL-2.0 */
/* Whether two measurements differ by more than chance. Each returns a two-sided p-value. */
#ifndef KMARK_STAT_SIGNIFICANCE_H
#define KMARK_STAT_SIGNIFICANCE_H

#include "hist.h"

/* That both histograms have the same percentile: Mood's test, with Fisher's exact p. */
double percentile_p_value(const struct hist *a, const struct hist *b, double percent);
/* That both counts come from the same Poisson rate: the exact conditional test. */
double rate_p_value(u64 count_a, u64 elapsed_a, u64 count_b, u64 elapsed_b);

#endif
