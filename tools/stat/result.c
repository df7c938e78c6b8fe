// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/param.h>

#include "result.h"
#include "util/jsonl.h"

#define NO_KEY "(no key)"

const char *const counter_names[NR_COUNTERS] = {
	[STARTED] = "started",
	[OPEN] = "open",
	[DROPPED] = "dropped",
	[ABANDONED] = "abandoned",
	[CANCELLED] = "cancelled",
	[RESTARTED] = "restarted",
	[RECLAIMED] = "reclaimed",
	[UNLOADED] = "unloaded",
	[CLOCK] = "clock",
	[UNMATCHED] = "unmatched",
	[LOST_STEPS] = "lost_steps",
	[FILTERED] = "filtered",
	[MISSED] = "missed",
};

const char *const counter_meanings[NR_COUNTERS] = {
	[OPEN] = "still open",
	[DROPPED] = "dropped: no room in the table; load marker.ko with a larger slots=",
	[CANCELLED] = "abandoned: cancelled",
	[RESTARTED] = "abandoned: the key was started again",
	[RECLAIMED] = "abandoned: reclaimed when the table was full",
	[UNLOADED] = "abandoned: the module was unloaded",
	[CLOCK] = "abandoned: the clock changed or ran backwards",
	[UNMATCHED] = "unmatched: ends whose start was not seen",
	[LOST_STEPS] = "steps lost",
	[FILTERED] = "filtered out by --where",
	[MISSED] = "missed: fired inside a probe",
};

const double shown_percentiles[NR_SHOWN_PERCENTILES] = { 50, 90, 99, 99.9 };

const struct hist_keys time_keys = {
	"count", "hist_ns", "sum_ns", "min_ns", "max_ns", "min_is_bound", "max_is_bound",
	{ "p50_ns", "p90_ns", "p99_ns", "p999_ns" },
};

const struct hist_keys value_keys = {
	"value_count", "value_hist", "value_sum", "value_min", "value_max",
	"value_min_is_bound", "value_max_is_bound",
	{ "value_p50", "value_p90", "value_p99", "value_p999" },
};

void figures_merge(struct figures *figures, const struct figures *other)
{
	figures->count += other->count;
	hist_merge(&figures->time, &other->time);
	hist_merge(&figures->value, &other->value);
}

void figures_clear(struct figures *figures)
{
	hist_clear(&figures->time);
	hist_clear(&figures->value);
}

struct result *result_new(const char *pattern, const char *options)
{
	struct result *result = xzalloc(sizeof(*result));

	result->pattern = xstrdup(pattern);
	result->options = xstrdup(options);
	return result;
}

struct row *result_row(struct result *result, const char *name, bool is_interval)
{
	char *id __autofree = xasprintf("%s %s", name, is_interval ? "interval" : "event");
	struct row *row = map_get(&result->rows, id);

	if (!row) {
		row = xzalloc(sizeof(*row));
		row->id = xstrdup(id);
		row->name = xstrdup(name);
		row->is_interval = is_interval;
		map_add(&result->rows, id, row);
	}
	return row;
}

struct part *row_part(struct map *parts, const char *id, bool other)
{
	const char *key = other ? "(other)" : id;
	struct part *part = map_get(parts, key);

	if (!part) {
		part = xzalloc(sizeof(*part));
		part->id = xstrdup(key);
		part->other = other;
		map_add(parts, key, part);
	}
	return part;
}

static void free_part(void *item)
{
	struct part *part = item;

	figures_clear(&part->figures);
	free(part->record);
	free(part->id);
	free(part);
}

void row_free(void *item)
{
	struct row *row = item;

	map_clear(&row->groups, free_part);
	map_clear(&row->steps, free_part);
	map_clear(&row->leaks, free_part);
	figures_clear(&row->figures);
	free(row->pattern);
	free(row->options);
	free(row->name);
	free(row->id);
	free(row);
}

void result_free(void *item)
{
	struct result *result = item;

	if (!result)
		return;
	map_clear(&result->rows, row_free);
	free(result->pattern);
	free(result->options);
	free(result->warning);
	free(result);
}

static int by_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

char *group_id(struct json_object *key)
{
	struct list pairs = {};
	char *id = NULL;
	const char *pair;

	json_object_object_foreach(key, field, value) {
		/* Another tool may have rewritten 3 as 3.0. */
		if (json_object_is_type(value, json_type_double))
			list_add(&pairs, xasprintf("%s=%.0f", field, json_object_get_double(value)));
		else
			list_add(&pairs, xasprintf("%s=%s", field, jsonl_string(value)));
	}
	/* Sorted, since JSON tools may reorder the keys of an object. */
	list_sort(&pairs, by_text);
	list_for_each(pair, &pairs)
		append(&id, "%s%s", id ? " " : "", pair);
	list_clear(&pairs, free);
	return id ?: xstrdup(NO_KEY);
}

char *step_id(const char *from, const char *to)
{
	return xasprintf("%s -> %s", from, to);
}

static void copy_parts(struct map *copies, const struct map *parts)
{
	const struct part *part;

	list_for_each(part, &parts->values) {
		struct part *copy = row_part(copies, part->id, part->other);

		copy->record = part->record ? record_copy(part->record) : NULL;
		figures_merge(&copy->figures, &part->figures);
	}
}

struct result *result_copy(const struct result *result)
{
	struct result *copy = result_new(result->pattern, result->options);
	const struct row *row;

	copy->elapsed_ns = result->elapsed_ns;
	list_for_each(row, &result->rows.values) {
		struct row *twin = result_row(copy, row->name, row->is_interval);

		twin->elapsed_ns = row->elapsed_ns;
		memcpy(twin->counters, row->counters, sizeof(row->counters));
		figures_merge(&twin->figures, &row->figures);
		copy_parts(&twin->groups, &row->groups);
		copy_parts(&twin->steps, &row->steps);
		copy_parts(&twin->leaks, &row->leaks);
	}
	return copy;
}

static void subtract_figures(struct figures *figures, const struct figures *earlier)
{
	figures->count -= MIN(figures->count, earlier->count);
	hist_subtract(&figures->time, &earlier->time);
	hist_subtract(&figures->value, &earlier->value);
}

/* A part that saw nothing in the period goes. */
static bool subtract_part(void *item, void *earlier_parts)
{
	struct part *part = item;
	const struct part *before = map_get(earlier_parts, part->id);

	if (before)
		subtract_figures(&part->figures, &before->figures);
	if (part->figures.count || part->figures.value.count)
		return true;
	free_part(part);
	return false;
}

void result_subtract(struct result *result, const struct result *earlier)
{
	struct row *row;

	result->elapsed_ns -= earlier->elapsed_ns;
	list_for_each(row, &result->rows.values) {
		struct row *before = map_get(&earlier->rows, row->id);

		row->elapsed_ns = result->elapsed_ns;
		if (!before)
			continue;
		for (int i = 0; i < NR_COUNTERS; i++)
			if (i != OPEN)
				row->counters[i] -= MIN(row->counters[i], before->counters[i]);
		row->open_before = before->counters[OPEN];
		subtract_figures(&row->figures, &before->figures);
		map_keep(&row->groups, subtract_part, &before->groups);
		map_keep(&row->steps, subtract_part, &before->steps);
		map_keep(&row->leaks, subtract_part, &before->leaks);
	}
}

static int by_id(const void *a, const void *b)
{
	const struct row *first = a, *second = b;

	return strcmp(first->id, second->id);
}

static int by_count(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return first->other - second->other ?: ORDER(second->figures.count, first->figures.count) ?:
	       strverscmp(first->id, second->id);
}

static int by_time(const void *a, const void *b)
{
	const struct part *first = a, *second = b;

	return first->other - second->other ?:
	       ORDER(second->figures.time.sum, first->figures.time.sum) ?: by_count(a, b);
}

void result_sort(struct result *result)
{
	struct row *row;

	list_sort(&result->rows.values, by_id);
	list_for_each(row, &result->rows.values) {
		list_sort(&row->groups.values, by_count);
		list_sort(&row->steps.values, by_time);
		list_sort(&row->leaks.values, by_count);
	}
}

char *result_option(const char *options, const char *name)
{
	const char *word = options;
	size_t len = strlen(name);

	/* What follows "where" is an expression. */
	while (*word && !skip_prefix(word, "where ")) {
		if (!strncmp(word, name, len) && word[len] == '=')
			return xstrndup(word + len + 1, strcspn(word + len + 1, " "));
		word += strcspn(word, " ");
		word += strspn(word, " ");
	}
	return NULL;
}

char *result_query(const struct result *result)
{
	return xasprintf("%s%s%s", result->pattern, *result->options ? " " : "", result->options);
}

bool row_is_active(const struct row *row)
{
	for (int i = 0; i < NR_COUNTERS; i++)
		if (row->counters[i])
			return true;
	return row->figures.count;
}

bool result_is_active(const struct result *result)
{
	const struct row *row;

	list_for_each(row, &result->rows.values)
		if (row_is_active(row))
			return true;
	return false;
}

bool row_is_grouped(const struct row *row)
{
	return row->groups.values.count > (map_get(&row->groups, NO_KEY) ? 1 : 0);
}

s128 row_step_time(const struct row *row)
{
	const struct part *step;
	s128 total = 0;

	list_for_each(step, &row->steps.values)
		total += step->figures.time.sum;
	return total;
}
