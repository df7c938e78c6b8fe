// SPDX-License-Identifier: GPL-2.0
/*
 * An interpreter with a stack helper. To the kernel every script looks like
 * run(), run(), run(); the helper tells kmark which of its functions those are.
 *
 *	kmark stacks blk_read -- env LD_PRELOAD=libkmark-stack.so toy samples/user/disk.toy
 *
 * A script's lines are "def NAME", "call NAME" and "read PATH". It starts at main.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <kmark_stack.h>

/* So that it runs without the library too. A runtime may as well link with it. */
#pragma weak kmark_stack_register
#pragma weak kmark_stack_add

#define BLOCK		4096
#define MAX_DEPTH	1000

struct line {
	char *verb, *operand;
	char *label;	/* made in advance: a helper may call only what a signal handler may */
	struct line *next;
};

struct call {
	const struct line *line;
	struct call *caller;
};

static struct line *script;
static __thread struct call *_Atomic innermost;

static void describe(struct kmark_stack *stack, void *unused)
{
	const struct call *call = innermost;

	(void)unused;
	while (call && kmark_stack_add(stack, call->line->label))
		call = call->caller;
}

static void load(const char *path)
{
	FILE *file = fopen(path, "r");
	struct line **tail = &script;
	const char *function = NULL;
	char *text = NULL;
	size_t room;

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	for (int number = 1; getline(&text, &room, file) > 0; number++) {
		char *verb = strtok(text, " \t\r\n"), *operand = strtok(NULL, " \t\r\n");

		if (!verb || *verb == '#')
			continue;
		if (!strcmp(verb, "def"))
			function = operand;
		if (!function || !operand)
			errx(EXIT_FAILURE, "%s:%d: expected 'def NAME', then 'call NAME' or 'read PATH'",
			     path, number);
		*tail = calloc(1, sizeof(**tail));
		if (!*tail || asprintf(&(*tail)->label, "%s %s:%d", function, basename(path), number) < 0)
			err(EXIT_FAILURE, "%s", path);
		(*tail)->verb = verb;
		(*tail)->operand = operand;
		tail = &(*tail)->next;
		text = NULL;
	}
	free(text);
	fclose(file);
}

static void read_block(const char *path)
{
	static _Alignas(BLOCK) char block[BLOCK];
	int fd = open(path, O_RDONLY | O_DIRECT);

	if (fd < 0 || read(fd, block, BLOCK) < 0)
		err(EXIT_FAILURE, "%s", path);
	close(fd);
}

static void run(const char *function, int depth)
{
	struct call call = { script, innermost };

	while (call.line && (strcmp(call.line->verb, "def") || strcmp(call.line->operand, function)))
		call.line = call.line->next;
	if (!call.line || depth == MAX_DEPTH)
		errx(EXIT_FAILURE, "%s %s", function, call.line ? "recurses too deep" : "is not defined");
	innermost = &call;
	while (call.line->next && strcmp(call.line->next->verb, "def")) {
		call.line = call.line->next;
		if (!strcmp(call.line->verb, "call"))
			run(call.line->operand, depth + 1);
		else if (!strcmp(call.line->verb, "read"))
			read_block(call.line->operand);
		else
			errx(EXIT_FAILURE, "%s: unknown verb '%s'", call.line->label, call.line->verb);
	}
	innermost = call.caller;
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: toy SCRIPT");
	load(argv[1]);
	if (kmark_stack_register && kmark_stack_register(describe, NULL))
		warn("cannot register the stack helper");
	run("main", 0);
	return EXIT_SUCCESS;
}
