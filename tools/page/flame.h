/* SPDX-License-Identifier: GPL-2.0 */
/* Stacks added up in a tree, and the four ways to print them. */
#ifndef KMARK_PAGE_FLAME_H
#define KMARK_PAGE_FLAME_H

#include <json-c/json_types.h>
#include <stdio.h>

#include "util/map.h"

/* It decides a frame's colour, and the label beside it. */
enum frame_kind {
	FRAME_TASK,		/* a task's name, or an interrupt's label */
	FRAME_USER,
	FRAME_SCRIPT,		/* described by a runtime */
	FRAME_KERNEL,
	FRAME_MARKER,
};

struct flame_node {
	char *name;
	enum frame_kind kind;
	struct flame_node *caller;
	struct map callees;
	/* Of the stacks that end here. The user adds to them. */
	u64 count, ns;
};

/* All zeroes is an empty one, weighted by count. */
struct flame {
	struct flame_node root;	/* stands for no frame */
	bool by_time;
};

/*
 * Finds or adds a frame under @caller. @name is any text, and is copied. To add
 * a stack, go from &flame->root through its frames, the outermost first, and add
 * to the last one's figures. Printing recurses: bound the depth.
 */
struct flame_node *flame_callee(struct flame_node *caller, const char *name, enum frame_kind kind);
bool flame_is_empty(const struct flame *flame);
void flame_clear(struct flame *flame);

/* The @top heaviest stacks (0 for all), each with its innermost frame first. */
void flame_print_text(struct flame *flame, u64 top, FILE *out);
/* "outer;inner WEIGHT", for flame-graph tools. Stacks that weigh nothing are left out. */
void flame_print_folded(struct flame *flame, FILE *out);
/*
 * A line a stack, the heaviest first: "type" ("stack"), "name" (of its innermost
 * marker, or null), "count", "sum_ns", and "frames" and "kinds", the outermost first.
 */
void flame_print_json(struct flame *flame, FILE *out);
/* A page of its own. @notes, which may be NULL, holds strings to show above the graph. */
void flame_print_html(struct flame *flame, const char *title, const struct list *notes, FILE *out);
/* For a page that shows more: what page/flame.js wants under the key "flame". */
struct json_object *flame_page_data(struct flame *flame);

#endif
