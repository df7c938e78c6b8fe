/* SPDX-License-Identifier: GPL-2.0 */
/* Messages, allocation that cannot fail, and lists. */
#ifndef KMARK_UTIL_H
#define KMARK_UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long u64;
/* Holds any field, signed or not, and any sum of them. */
#define s128 __int128

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define __printf(fmt, args)	__attribute((format(printf, fmt, args)))
#define __always_unused		__attribute((unused))
#define __noreturn		_Noreturn
/* Marks a pointer that is freed when its block is left. */
#define __autofree		__attribute__((cleanup(free_indirect)))
/* The result of a comparison function: -1, 0 or 1. */
#define ORDER(a, b)		(((a) > (b)) - ((a) < (b)))

#define EXIT_USAGE 2

static inline void free_indirect(void *pointer)
{
	free(*(void **)pointer);
}

/* These print "kmark: MESSAGE" on stderr. Pass foreign text through text_safe(). */
__printf(1, 2) void note(const char *fmt, ...);
__printf(1, 2) __noreturn void die(const char *fmt, ...);
__printf(1, 2) __noreturn void die_usage(const char *fmt, ...);

/* Returns @pointer, the result of an allocation, or dies if it is NULL. */
__attribute__((returns_nonnull)) void *must(void *pointer);
void *xzalloc(size_t size);
void *xmemdup(const void *bytes, size_t size);
char *xstrdup(const char *text);
char *xstrndup(const char *text, size_t most);
__printf(1, 0) char *xvasprintf(const char *fmt, va_list args);
__printf(1, 2) char *xasprintf(const char *fmt, ...);
/* Extends the allocated string *@text, which may be NULL. */
__printf(2, 3) void append(char **text, const char *fmt, ...);

/* A number that tells our events from those of other commands. */
u64 random_tag(void);

static inline const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

/* What follows @prefix in @text, or NULL if @text does not begin with it. */
static inline const char *skip_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

/* A growing array of pointers. All zeroes is an empty one. */
struct list {
	void **items;
	size_t count, room;
};

#define list_for_each(item, list) \
	for (size_t item##_at = 0; \
	     item##_at < (list)->count && ((item) = (list)->items[item##_at], true); item##_at++)

void list_add(struct list *list, void *item);
/* Adds a copy of each word of @text that lies between @separators. */
void list_add_words(struct list *list, const char *text, const char *separators);
/* Takes out the items for which @keep, having disposed of them, returns false. */
void list_keep(struct list *list, bool (*keep)(void *item, void *context), void *context);
/* @compare is given the items themselves. */
void list_sort(struct list *list, int (*compare)(const void *a, const void *b));
/* Empties @list, passing each item to @release unless that is NULL. */
void list_clear(struct list *list, void (*release)(void *item));

#endif
