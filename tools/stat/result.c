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

const struct hist_keys time_keys = { "count", "hist_ns", "sum_ns", "min_ns", "max_ns" };
const struct hist_keys value_keys = {
	"value_count", "value_hist", "value_sum", "value_min", "value_max",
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
		const char *text = json_object_to_json_string_ext(value,
								  JSON_C_TO_STRING_NOSLASHESCAPE);

		/* Another tool may have rewritten 3 as 3.0. */
		if (json_object_is_type(value, json_type_double))
			list_add(&pairs, xasprintf("%s=%.0f", field, json_object_get_double(value)));
		else
			list_add(&pairs, xasprintf("%s=%s", field, text));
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

static void read_hist(struct hist *hist, const struct record *record, const struct hist_keys *keys)
{
	const char *text = record_text(record, keys->buckets);

	while (*text) {
		s128 numbers[3];

		for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
			text = scan_integer(text, &numbers[i]);
			if (!text)
				die("marker.ko gave a histogram that this kmark cannot read; build both from one source");
			text += *text != '\0';
		}
		hist_add_bucket(hist, (struct bucket){ numbers[0], numbers[1], numbers[2] });
	}
	hist_set_totals(hist, record_integer(record, keys->sum), record_integer(record, keys->min),
			record_integer(record, keys->max));
}

static void add_figures(struct figures *figures, const struct record *record)
{
	struct figures read = { .count = record_integer(record, "count") };

	read_hist(&read.time, record, &time_keys);
	read_hist(&read.value, record, &value_keys);
	/* In a live read the two can be a sample apart. */
	read.count = read.time.count ?: read.count;
	figures_merge(figures, &read);
	figures_clear(&read);
}

static struct row *add_row(struct result *result, const struct record *record)
{
	struct row *row = result_row(result, record_text(record, "name"),
				     record_is(record, "interval"));

	row->elapsed_ns = result->elapsed_ns;
	for (int i = 0; i < NR_COUNTERS; i++)
		row->counters[i] += record_integer(record, counter_names[i]);
	add_figures(&row->figures, record);
	return row;
}

/* A cgroup goes by its id, since its path changes when it is removed. */
static char *live_group_id(const struct record *record)
{
	struct json_object *key = record_json(record, "key."), *ids = record_json(record, "id.");
	char *id;

	json_object_object_foreach(ids, field, value)
		jsonl_set(key, field, json_object_get(value));
	id = group_id(key);
	json_object_put(ids);
	json_object_put(key);
	return id;
}

static void add_part(struct row *row, const struct record *record)
{
	char *id __autofree = NULL;
	struct map *parts;
	struct part *part;

	if (record_is(record, "group")) {
		parts = &row->groups;
		id = live_group_id(record);
	} else if (record_is(record, "step")) {
		parts = &row->steps;
		id = step_id(record_text(record, "from"), record_text(record, "to"));
	} else if (record_is(record, "leak")) {
		parts = &row->leaks;
		id = xasprintf("%s %s:%s", record_text(record, "module"),
			       record_text(record, "file"), record_text(record, "line"));
	} else {
		return;
	}
	part = row_part(parts, id, record_integer(record, "other"));
	add_figures(&part->figures, record);
	if (!part->record)
		part->record = record_copy(record);
}

void results_read(struct list *results, FILE *file)
{
	struct result *result = NULL;
	struct row *row = NULL;
	struct record *record;

	while ((record = record_read(file))) {
		if (record_is(record, "enabled")) {
			result = result_new(record_text(record, "pattern"),
					    record_text(record, "options"));
			result->elapsed_ns = record_integer(record, "elapsed_ns");
			list_add(results, result);
			row = NULL;
		} else if (result && record_is(record, "warning")) {
			append(&result->warning, "%s", record_text(record, "text"));
		} else if (result && (record_is(record, "event") || record_is(record, "interval"))) {
			row = add_row(result, record);
		} else if (row) {
			add_part(row, record);
		}
		free(record);
	}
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

/* Parts that saw nothing in the period go. */
static void subtract_parts(struct map *parts, const struct map *earlier)
{
	struct map active = {};
	struct part *part;

	list_for_each(part, &parts->values) {
		const struct part *before = map_get(earlier, part->id);

		if (before)
			subtract_figures(&part->figures, &before->figures);
		if (part->figures.count || part->figures.value.count)
			map_add(&active, part->id, part);
		else
			free_part(part);
	}
	map_clear(parts, NULL);
	*parts = active;
}

void result_subtract(struct result *result, const struct result *earlier)
{
	struct row *row;

	result->elapsed_ns -= earlier->elapsed_ns;
	list_for_each(row, &result->rows.values) {
		const struct row *before = map_get(&earlier->rows, row->id);

		row->elapsed_ns = result->elapsed_ns;
		if (!before)
			continue;
		for (int i = 0; i < NR_COUNTERS; i++)
			if (i != OPEN)
				row->counters[i] -= MIN(row->counters[i], before->counters[i]);
		row->open_before = before->counters[OPEN];
		subtract_figures(&row->figures, &before->figures);
		subtract_parts(&row->groups, &before->groups);
		subtract_parts(&row->steps, &before->steps);
		subtract_parts(&row->leaks, &before->leaks);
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
	while (*word && strncmp(word, "where ", strlen("where "))) {
		if (!strncmp(word, name, len) && word[len] == '=')
			return must(strndup(word + len + 1, strcspn(word + len + 1, " ")));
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
