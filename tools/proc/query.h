/* SPDX-License-Identifier: GPL-2.0 */
/* The question that stat and enable put to the kernel. */
#ifndef KMARK_PROC_QUERY_H
#define KMARK_PROC_QUERY_H

#include <stdio.h>

#include "cli/options.h"

struct query {
	char *by;
	const char *value, *where;
	bool steps;
	u64 groups;
	const char *words;	/* more for the line, each after a space; may be NULL */
	struct option_spec specs[6];
};

/* The options that fill in @query. */
struct option_spec *query_options(struct query *query);
bool query_is_empty(const struct query *query);
/* Writes the enable line to a control or session file. Dies, pointing at the fault, if refused. */
void query_enable(const struct query *query, const char *glob, FILE *file);
void query_clear(struct query *query);

#endif
