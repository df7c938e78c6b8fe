// SPDX-License-Identifier: GPL-2.0
/* Stacks rebuilt from nested intervals and from B| and E| lines. */
#include "report.h"
#include "util/jsonl.h"

#define TOP_STACKS 20

static bool is_frame(const struct span *span)
{
	return span->shape == SPAN_INSTANT ? span->kind == KIND_EVENT : span->shape != SPAN_ROAMING;
}

static void enter_frame(void *context, struct span *span, const struct span *parent,
			const char *name, const char *detail __always_unused)
{
	struct flame *flame = context;
	struct flame_node *caller;

	if (!is_frame(span))
		return;
	caller = parent ? parent->data : flame_callee(&flame->root, span->thread->name, FRAME_TASK);
	span->data = flame_callee(caller, name, span->kind == KIND_PRINT ? FRAME_USER : FRAME_MARKER);
}

static void leave_frame(void *context __always_unused, const struct span *span)
{
	struct flame_node *node = span->data;

	if (node) {
		node->count++;
		node->ns += span->self_ns;
	}
}

void report_build_stacks(struct report *report, struct nest *nest, struct flame *flame)
{
	flame->by_time = !report->by_count;
	nest_walk(nest, &(struct nest_visitor){ enter_frame, leave_frame, flame });
	nest_notes(nest, &report->notes);
}

static bool has_time(const struct flame_node *node)
{
	const struct flame_node *callee;

	list_for_each(callee, &node->callees.values)
		if (has_time(callee))
			return true;
	return node->ns;
}

static void add_event(const struct event *event, void *nest)
{
	nest_add(nest, event, NULL);
}

static void print_totals(const struct report *report, const struct nest *nest, FILE *out)
{
	struct json_object *totals = report_totals(report);

	jsonl_set_integer(totals, "stray_ends", nest->stray_ends);
	jsonl_set_integer(totals, "unended", nest->unended);
	jsonl_set_integer(totals, "overlapping", nest->crossing);
	jsonl_set_integer(totals, "too_deep", nest->too_deep);
	jsonl_set_integer(totals, "asynchronous", nest->roaming);
	jsonl_print(totals, out);
}

static void print_stacks(struct report *report, bool folded)
{
	struct flame flame = {};
	struct nest nest = {};
	FILE *out;

	report_read(report, add_event, &nest);
	report_build_stacks(report, &nest, &flame);
	if (nest.roaming)
		list_add(&report->notes, xasprintf("in no stack: %llu interval%s keyed, or ending away from the starter; see --summary",
						   nest.roaming, plural(nest.roaming)));
	if (flame_is_empty(&flame))
		list_add(&report->notes, xstrdup("no stacks: they are built from markers, and from B| and E| lines"));
	else if (flame.by_time && !has_time(&flame.root))
		list_add(&report->notes, xstrdup("there are only events, which take no time; add --by-count"));

	out = output_begin(&report->output);
	if (report->json) {
		flame_print_json(&flame, out);
		print_totals(report, &nest, out);
	} else if (folded) {
		flame_print_folded(&flame, out);
	} else {
		flame_print_text(&flame, TOP_STACKS, out);
	}
	flame_clear(&flame);
	nest_clear(&nest);
}

void report_stacks(struct report *report)
{
	print_stacks(report, false);
}

void report_folded(struct report *report)
{
	print_stacks(report, true);
}
