/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers and durations, to and from text. */
#ifndef KMARK_UTIL_UNITS_H
#define KMARK_UTIL_UNITS_H

#include <time.h>

#include "util.h"

#define NSEC_PER_MSEC	1000000ULL
#define NSEC_PER_SEC	1000000000ULL

/* Returned by value, so that printf("%s", format_ns(ns).text) needs no buffer. */
struct number {
	char text[48];
};

enum rounding { ROUND_NEAREST, ROUND_DOWN, ROUND_UP };

struct number format_integer(s128 value);
/* "0x1f". */
struct number format_hex(u64 value);
/* Three significant digits and a unit: "1.03 us". */
struct number format_ns(s128 ns);
struct number format_ns_rounded(s128 ns, enum rounding rounding);
/* Exact, with no unit: "0.000001023". */
struct number format_seconds(s128 ns);
/* Three significant digits, or more before the point. */
struct number format_real(double value);

/* Reads a decimal integer. Returns where it ends, or NULL if there is none. */
const char *scan_integer(const char *text, s128 *value);
/* The nanoseconds in the unit called @name, or 0. */
u64 duration_unit(const char *name);
/*
 * Reads "5ms", "5 ms", "0.005s" or "1m30s". A bare number is in @default_unit,
 * or refused if that is 0. Returns NULL, or what is wrong with @text.
 */
const char *parse_duration(const char *text, u64 default_unit, u64 *ns);

u64 clock_ns(clockid_t clock);
/* The monotonic clock. */
u64 now_ns(void);

#endif
