/* SPDX-License-Identifier: GPL-2.0 */
/* A test is a function made with TEST(). It fails at its first false CHECK(). */
#ifndef KMARK_UNIT_H
#define KMARK_UNIT_H

#include <string.h>

#include "util/util.h"

void unit_register(const char *name, void (*body)(void));
__printf(3, 4) __noreturn void unit_fail(const char *file, int line, const char *fmt, ...);
void unit_check_text(const char *file, int line, const char *actual, const char *expected);
/* Seeded anew for each test, from $SEED or 1. */
u64 random_u64(void);
u64 random_below(u64 limit);
/* As likely to have any number of bits as any other. */
u64 random_magnitude(int most_bits);

#define TEST(name)							\
	static void name(void);						\
	static __attribute__((constructor)) void register_##name(void)	\
	{								\
		unit_register(#name, name);				\
	}								\
	static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : unit_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_TEXT(actual, expected) unit_check_text(__FILE__, __LINE__, actual, expected)

#endif
