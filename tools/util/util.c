// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

#include "util.h"

static __printf(1, 0) void vnote(const char *fmt, va_list args)
{
	fflush(stdout);
	fputs("kmark: ", stderr);
	vfprintf(stderr, fmt, args);
	fputc('\n', stderr);
}

void note(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnote(fmt, args);
	va_end(args);
}

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnote(fmt, args);
	va_end(args);
	exit(EXIT_FAILURE);
}

void die_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vnote(fmt, args);
	va_end(args);
	exit(EXIT_USAGE);
}

void *must(void *pointer)
{
	if (!pointer)
		die("out of memory");
	return pointer;
}

void *xzalloc(size_t size)
{
	return must(calloc(1, size ?: 1));
}

void *xmemdup(const void *bytes, size_t size)
{
	return memcpy(must(malloc(size ?: 1)), bytes, size);
}

char *xstrndup(const char *text, size_t most)
{
	return must(strndup(text, most));
}

char *xstrdup(const char *text)
{
	return must(strdup(text));
}

char *xvasprintf(const char *fmt, va_list args)
{
	char *text;

	return must(vasprintf(&text, fmt, args) < 0 ? NULL : text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	return text;
}

void append(char **text, const char *fmt, ...)
{
	char *head = *text, *tail;
	va_list args;

	va_start(args, fmt);
	tail = xvasprintf(fmt, args);
	va_end(args);
	*text = xasprintf("%s%s", head ?: "", tail);
	free(head);
	free(tail);
}

u64 random_tag(void)
{
	u64 tag;

	if (getrandom(&tag, sizeof(tag), GRND_INSECURE) != sizeof(tag))
		die("cannot get a random number: %s", strerror(errno));
	return tag;
}

void list_add(struct list *list, void *item)
{
	if (list->count == list->room) {
		list->room = list->room * 2 ?: 4;
		list->items = must(reallocarray(list->items, list->room, sizeof(item)));
	}
	list->items[list->count++] = item;
}

void list_add_words(struct list *list, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		size_t len = strcspn(text, separators);

		list_add(list, xstrndup(text, len));
		text += len;
	}
}

void list_keep(struct list *list, bool (*keep)(void *item, void *context), void *context)
{
	size_t kept = 0;
	void *item;

	list_for_each(item, list)
		if (keep(item, context))
			list->items[kept++] = item;
	list->count = kept;
}

static int compare_items(const void *a, const void *b, void *context)
{
	int (**compare)(const void *a, const void *b) = context;

	return (*compare)(*(void *const *)a, *(void *const *)b);
}

void list_sort(struct list *list, int (*compare)(const void *a, const void *b))
{
	if (list->count)
		qsort_r(list->items, list->count, sizeof(void *), compare_items, &compare);
}

void list_clear(struct list *list, void (*release)(void *item))
{
	for (size_t i = 0; release && i < list->count; i++)
		release(list->items[i]);
	free(list->items);
	*list = (struct list){};
}
