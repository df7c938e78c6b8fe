// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "proc.h"
#include "query.h"
#include "util/text.h"

#define MAX_LINE 1023

/* The control line, and which of the user's words each part of it came from. */
struct request {
	char *line;
	struct part {
		const char *option;
		size_t start, end;
	} parts[5];
	size_t nr_parts;
};

struct option_spec *query_options(struct query *query)
{
	const struct option_spec specs[ARRAY_SIZE(query->specs)] = {
		OPTION("by", LIST, &query->by, "FIELD,...", "a row for each value of these fields"),
		OPTION("where", TEXT, &query->where, "EXPR",
		       "only where this holds, as in 'len > 512 && ret == 0'"),
		OPTION("value", TEXT, &query->value, "FIELD", "sum and histogram of a numeric field"),
		OPTION("steps", FLAG, &query->steps, NULL, "time each pair of steps"),
		OPTION("groups", COUNT, &query->groups, "N", "room for N groups (default 256)"),
		{}
	};

	return memcpy(query->specs, specs, sizeof(specs));
}

static void add_part(struct request *request, const char *option, const char *keyword,
		     const char *text)
{
	struct part *part = &request->parts[request->nr_parts++];

	append(&request->line, " %s", keyword);
	part->option = option;
	part->start = strlen(request->line);
	append(&request->line, "%s", text);
	part->end = strlen(request->line);
	/* A newline would begin another control line. */
	for (char *c = request->line + part->start; *c; c++)
		if (isspace((unsigned char)*c))
			*c = ' ';
}

/* Drops the spaces of "fd, len", and refuses what the kernel would take for another option. */
static void add_fields(struct request *request, const char *option, const char *keyword,
		       const char *text)
{
	char *fields __autofree = NULL;
	struct list words = {};
	const char *field;

	list_add_words(&words, text, LIST_SEPARATORS);
	list_for_each(field, &words)
		append(&fields, "%s%s", fields ? "," : "", field);
	list_clear(&words, free);
	if (!fields)
		die_usage("%s needs the name of a field; 'kmark list' shows the formats", option);
	add_part(request, option, keyword, fields);
}

static __noreturn void point_at_fault(const struct request *request, const struct record *refusal)
{
	const char *text = text_safe(record_text(refusal, "text"));
	size_t column = record_integer(refusal, "column");
	const struct part *part = request->parts;
	char *whole, *before;

	/* The fault may be the part's keyword, or lie just past its end. */
	while (part + 1 < request->parts + request->nr_parts && column > part->end)
		part++;
	if (column < request->parts[0].start)
		die("%s", text);
	column = MIN(MAX(column, part->start), part->end);
	whole = xstrndup(request->line + part->start, part->end - part->start);
	before = xstrndup(whole, column - part->start);
	die_usage("%s\n  %s '%s'\n  %*s^", text, part->option, text_safe(whole),
		  (int)(strlen(part->option) + strlen(" '") + text_width(text_safe(before))), "");
}

void query_enable(const struct query *query, const char *glob, FILE *file)
{
	char *groups __autofree = xasprintf("%llu", query->groups);
	struct request request = { .line = xstrdup("enable") };
	struct record *refusal;

	add_part(&request, "pattern", "", glob);
	if (query->by)
		add_fields(&request, "--by", "by=", query->by);
	if (query->value)
		add_fields(&request, "--value", "value=", query->value);
	if (query->steps)
		append(&request.line, " steps");
	if (query->groups)
		add_part(&request, "--groups", "groups=", groups);
	append(&request.line, "%s", query->words ?: "");
	if (query->where)
		add_part(&request, "--where", "where ", query->where);
	if (strlen(request.line) > MAX_LINE)
		die_usage("the pattern and options come to %zu characters; the limit is %d",
			  strlen(request.line), MAX_LINE);
	refusal = proc_try_write(file, request.line);
	if (refusal)
		point_at_fault(&request, refusal);
	free(request.line);
}

bool query_is_empty(const struct query *query)
{
	return !query->by && !query->value && !query->where && !query->steps && !query->groups;
}

void query_clear(struct query *query)
{
	free(query->by);
	*query = (struct query){};
}
