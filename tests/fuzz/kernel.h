/* SPDX-License-Identifier: GPL-2.0 */
/* Enough of the kernel's library for its parsers to compile on the host, unchanged. */
#ifndef FUZZ_KERNEL_H
#define FUZZ_KERNEL_H

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define u8	uint8_t
#define u16	uint16_t
#define u32	uint32_t
#define u64	unsigned long long
#define s8	int8_t
#define s16	int16_t
#define s64	long long

#define U8_MAX			UINT8_MAX
#define S16_MAX			INT16_MAX
#define BIT(n)			(1UL << (n))
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define EXPORT_SYMBOL_GPL(name)	extern int not_exported
#define __aligned(n)
#define __printf(a, b)
#define fallthrough		__attribute__((__fallthrough__))
#define __quote(x)		#x
#define __stringify(x)		__quote(x)
#define __fls(x)		(63 - __builtin_clzl(x))
#define likely(x)		(x)
#define unlikely(x)		(x)
#define min(a, b)		({ __auto_type _a = (a); __auto_type _b = (b); _a < _b ? _a : _b; })
#define max(a, b)		({ __auto_type _c = (a); __auto_type _d = (b); _c > _d ? _c : _d; })
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define swap(a, b)		({ __auto_type _t = (a); (a) = (b); (b) = _t; })

static inline int find_next_bit(const unsigned long *word, int size, int bit)
{
	while (bit < size && !(*word & BIT(bit)))
		bit++;
	return bit;
}

#define for_each_set_bit(bit, word, size) \
	for (bit = 0; (bit = find_next_bit(word, size, bit)) < (size); bit++)

struct tracepoint {
	const char *name;
};

static inline char *skip_spaces(const char *text)
{
	while (isspace(*text))
		text++;
	return (char *)text;
}

static inline size_t str_has_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? 0 : strlen(prefix);
}

static inline void strscpy(char *to, const char *from, size_t size)
{
	size_t len = strnlen(from, size - 1);

	memcpy(to, from, len);
	to[len] = '\0';
}

static inline int kstrtoull(const char *text, unsigned int base, u64 *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, base);
	return isdigit(text[*text == '+']) && !*end && !errno ? 0 : -EINVAL;
}

#endif
