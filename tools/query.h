/* SPDX-License-Identifier: GPL-2.0 */
/* The question that stat and enable put to the kernel. */
#ifndef KMARK_QUERY_H
#define KMARK_QUERY_H

#include <stdio.h>

#include "options.h"

struct query {
	char *by;
	const char *value, *where;
	bool steps;
	u64 groups;
};

#define QUERY_OPTIONS(query)									\
	OPTION("by", LIST, &(query)->by, "FIELD,...", "a row for each value of these fields"),	\
	OPTION("where", TEXT, &(query)->where, "EXPR",						\
	       "only where this holds, as in 'len > 512 && comm ~ \"d*\"'"),			\
	OPTION("value", TEXT, &(query)->value, "FIELD", "sum and histogram of a numeric field"),\
	OPTION("steps", FLAG, &(query)->steps, NULL, "time each pair of steps"),		\
	OPTION("groups", COUNT, &(query)->groups, "N", "room for this many groups (default 256)")

bool query_is_empty(const struct query *query);
/* Writes the enable line to a control or session file. Dies, pointing at the fault, if refused. */
void query_enable(const struct query *query, const char *glob, FILE *file);
void query_clear(struct query *query);

#endif
