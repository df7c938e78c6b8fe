// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "flame.h"
#include "page.h"
#include "util/jsonl.h"
#include "util/text.h"
#include "util/units.h"

static const char *const kind_names[] = {
	[FRAME_TASK] = "task",
	[FRAME_USER] = "user",
	[FRAME_SCRIPT] = "script",
	[FRAME_KERNEL] = "kernel",
	[FRAME_MARKER] = "marker",
};

struct flame_node *flame_callee(struct flame_node *caller, const char *name, enum frame_kind kind)
{
	char *key __autofree = must(malloc(strlen(name) + 2));
	struct flame_node *node;

	key[0] = '0' + kind;
	stpcpy(key + 1, name);
	node = map_get(&caller->callees, key);
	if (!node) {
		node = xzalloc(sizeof(*node));
		*node = (struct flame_node){ .name = xstrdup(name), .kind = kind, .caller = caller };
		map_add(&caller->callees, key, node);
	}
	return node;
}

static bool has_figures(const struct flame_node *node)
{
	const struct flame_node *callee;

	list_for_each(callee, &node->callees.values)
		if (callee->count || callee->ns || has_figures(callee))
			return true;
	return false;
}

bool flame_is_empty(const struct flame *flame)
{
	return !has_figures(&flame->root);
}

static void free_node(void *item)
{
	struct flame_node *node = item;

	map_clear(&node->callees, free_node);
	free(node->name);
	free(node);
}

void flame_clear(struct flame *flame)
{
	map_clear(&flame->root.callees, free_node);
}

static u64 weight(const struct flame *flame, const struct flame_node *node)
{
	return flame->by_time ? node->ns : node->count;
}

static size_t depth(const struct flame_node *node)
{
	return node->caller ? depth(node->caller) + 1 : 0;
}

static int by_name(const void *a, const void *b)
{
	const struct flame_node *first = a, *second = b;

	return strcmp(first->name, second->name) ?: ORDER(first->kind, second->kind);
}

static int most_hits_first(const void *a, const void *b)
{
	const struct flame_node *first = a, *second = b;

	return ORDER(second->count, first->count) ?: ORDER(second->ns, first->ns) ?: by_name(a, b);
}

static int most_time_first(const void *a, const void *b)
{
	const struct flame_node *first = a, *second = b;

	return ORDER(second->ns, first->ns) ?: most_hits_first(a, b);
}

/* Appends the nodes under @node, each before its callees. With @ends_only, those that end a stack. */
static void collect(struct flame_node *node, struct list *nodes, bool ends_only)
{
	struct flame_node *callee;

	list_sort(&node->callees.values, by_name);
	list_for_each(callee, &node->callees.values) {
		if (!ends_only || callee->count || callee->ns)
			list_add(nodes, callee);
		collect(callee, nodes, ends_only);
	}
}

static struct list heaviest_first(struct flame *flame)
{
	struct list stacks = {};

	collect(&flame->root, &stacks, true);
	list_sort(&stacks, flame->by_time ? most_time_first : most_hits_first);
	return stacks;
}

static void print_stack(const struct flame_node *node, double share, FILE *out)
{
	fprintf(out, "%.1f%%  %llu hit%s", 100 * share, node->count, plural(node->count));
	if (node->ns)
		fprintf(out, "  %s", format_ns(node->ns).text);
	fputc('\n', out);
	for (; node->caller; node = node->caller) {
		char *name __autofree = text_safe(node->name);

		fprintf(out, "  %-6s  %s\n", kind_names[node->kind], name);
	}
}

void flame_print_text(struct flame *flame, u64 top, FILE *out)
{
	struct list stacks = heaviest_first(flame);
	const struct flame_node *node;
	double total = 0, hidden = 0;

	list_for_each(node, &stacks)
		total += weight(flame, node);
	total = total ?: 1;
	list_for_each(node, &stacks) {
		if (top && node_at >= top) {
			hidden += weight(flame, node);
			continue;
		}
		if (node_at)
			fputc('\n', out);
		print_stack(node, weight(flame, node) / total, out);
	}
	if (top && stacks.count > top)
		fprintf(out, "\n%.1f%%  in %llu more stack%s\n", 100 * hidden / total,
			stacks.count - top, plural(stacks.count - top));
	list_clear(&stacks, NULL);
}

static void print_folded_frames(const struct flame_node *node, FILE *out)
{
	char *name __autofree = text_safe(node->name);

	if (node->caller->caller) {
		print_folded_frames(node->caller, out);
		fputc(';', out);
	}
	for (const char *c = name; *c; c++) {
		if (*c == ';')
			fputs("\\x3b", out);
		else
			fputc(*c, out);
	}
}

void flame_print_folded(struct flame *flame, FILE *out)
{
	const struct flame_node *node;
	struct list stacks = {};

	collect(&flame->root, &stacks, true);
	list_for_each(node, &stacks) {
		if (!weight(flame, node))
			continue;
		print_folded_frames(node, out);
		fprintf(out, " %llu\n", weight(flame, node));
	}
	list_clear(&stacks, NULL);
}

static void push_frames(const struct flame_node *node, struct json_object *frames,
			struct json_object *kinds)
{
	if (!node->caller)
		return;
	push_frames(node->caller, frames, kinds);
	jsonl_push(frames, jsonl_text(node->name));
	jsonl_push(kinds, jsonl_text(kind_names[node->kind]));
}

static const char *innermost_marker(const struct flame_node *node)
{
	while (node->caller && node->kind != FRAME_MARKER)
		node = node->caller;
	return node->name;
}

void flame_print_json(struct flame *flame, FILE *out)
{
	struct list stacks = heaviest_first(flame);
	const struct flame_node *node;

	list_for_each(node, &stacks) {
		struct json_object *object = jsonl_object(), *frames;

		jsonl_set_text(object, "type", "stack");
		jsonl_set_text(object, "name", innermost_marker(node));
		jsonl_set_integer(object, "count", node->count);
		jsonl_set_integer(object, "sum_ns", node->ns);
		frames = jsonl_set(object, "frames", jsonl_array());
		push_frames(node, frames, jsonl_set(object, "kinds", jsonl_array()));
		jsonl_print(object, out);
	}
	list_clear(&stacks, NULL);
}

struct json_object *flame_page_data(struct flame *flame)
{
	struct json_object *data = jsonl_object();
	struct json_object *rows = jsonl_set(data, "nodes", jsonl_array());
	const struct flame_node *node;
	struct list nodes = {};

	jsonl_set_bool(data, "by_time", flame->by_time);
	collect(&flame->root, &nodes, false);
	list_for_each(node, &nodes) {
		struct json_object *row = jsonl_push(rows, jsonl_array());

		jsonl_push(row, jsonl_integer(depth(node)));
		jsonl_push(row, page_text(node->name));
		jsonl_push(row, jsonl_text(kind_names[node->kind]));
		jsonl_push(row, jsonl_integer(node->count));
		jsonl_push(row, jsonl_integer(node->ns));
	}
	list_clear(&nodes, NULL);
	return data;
}

void flame_print_html(struct flame *flame, const char *title, const struct list *notes, FILE *out)
{
	struct json_object *data = page_data(title, notes);

	jsonl_set(data, "flame", flame_page_data(flame));
	page_print(data, out);
}
