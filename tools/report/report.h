/* SPDX-License-Identifier: GPL-2.0 */
/* The outputs of kmark report. Each reads the whole input and writes one result. */
#ifndef KMARK_REPORT_H
#define KMARK_REPORT_H

#include "input.h"
#include "nest.h"
#include "page/flame.h"
#include "util/output.h"

struct report {
	struct input input;
	struct output output;
	bool json, by_count;
	struct list notes;	/* for standard error, and for the page */
};

void report_lines(struct report *report);
void report_summary(struct report *report);
void report_stacks(struct report *report);
void report_folded(struct report *report);
void report_perfetto(struct report *report);
void report_html(struct report *report);

/* Reads the input, and notes what is lost. */
void report_read(struct report *report, void (*visit)(const struct event *event, void *context),
		 void *context);
/* An object of the type "recording": the totals, with which JSON ends. */
struct json_object *report_totals(const struct report *report);
/* Print an event, and any loss just before it, to the FILE @out. */
void report_print_text(const struct event *event, void *out);
void report_print_json(const struct event *event, void *out);
/* Fills in @object with an event as --json shows it, and returns it. */
struct json_object *report_set_event(struct json_object *object, const struct event *event);
/* Walks @nest, adds its stacks to @flame, and notes what did not balance. */
void report_build_stacks(struct report *report, struct nest *nest, struct flame *flame);

#endif
