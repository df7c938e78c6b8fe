// SPDX-License-Identifier: GPL-2.0
/* stat --json. result_load.c reads it back. */
#include <time.h>

#include "result_print.h"
#include "util/jsonl.h"

static struct json_object *buckets_json(const struct hist *hist)
{
	struct json_object *array = jsonl_array();

	for (size_t i = 0; i < hist->nr_buckets; i++) {
		struct json_object *bucket = jsonl_push(array, jsonl_array());

		jsonl_push(bucket, jsonl_integer(hist->buckets[i].low));
		jsonl_push(bucket, jsonl_integer(hist->buckets[i].high));
		jsonl_push(bucket, jsonl_integer(hist->buckets[i].count));
	}
	return array;
}

/* Every key is always there; those that need a sample are null without one. */
static void set_hist(struct json_object *object, const struct hist *hist, const struct hist_keys *keys)
{
	bool any = hist->count;

	jsonl_set(object, keys->sum, jsonl_integer(hist->sum));
	jsonl_set(object, keys->min, any ? jsonl_integer(hist->min) : NULL);
	jsonl_set(object, keys->max, any ? jsonl_integer(hist->max) : NULL);
	if (hist->min_is_bound)
		jsonl_set_bool(object, keys->min_is_bound, true);
	if (hist->max_is_bound)
		jsonl_set_bool(object, keys->max_is_bound, true);
	for (size_t i = 0; i < NR_SHOWN_PERCENTILES; i++)
		jsonl_set(object, keys->percentiles[i],
			  any ? jsonl_integer(hist_percentile(hist, shown_percentiles[i])) : NULL);
	jsonl_set(object, keys->buckets, buckets_json(hist));
}

static void set_figures(struct json_object *object, const struct figures *figures, bool has_time,
			bool has_value)
{
	jsonl_set_integer(object, "count", figures->count);
	if (has_time)
		set_hist(object, &figures->time, &time_keys);
	if (has_value) {
		jsonl_set_integer(object, value_keys.count, figures->value.count);
		set_hist(object, &figures->value, &value_keys);
	}
}

static struct json_object *groups_json(const struct row *row, bool has_value)
{
	struct json_object *array = jsonl_array();
	const struct part *group;

	list_for_each(group, &row->groups.values) {
		struct json_object *object = jsonl_push(array, jsonl_object());

		jsonl_set(object, "key", record_json(group->record, "key."));
		if (group->other)
			jsonl_set_bool(object, "other", true);
		set_figures(object, &group->figures, row->is_interval, has_value);
	}
	return array;
}

static struct json_object *steps_json(const struct row *row)
{
	struct json_object *array = jsonl_array();
	double total = row_step_time(row);
	const struct part *step;

	list_for_each(step, &row->steps.values) {
		struct json_object *object = jsonl_push(array, jsonl_object());

		jsonl_set_text(object, "from", record_find(step->record, "from"));
		jsonl_set_text(object, "to", record_find(step->record, "to"));
		if (step->other)
			jsonl_set_bool(object, "other", true);
		jsonl_set(object, "share", jsonl_real(total ? step->figures.time.sum / total : 0));
		set_figures(object, &step->figures, true, false);
	}
	return array;
}

static struct json_object *leaks_json(const struct row *row)
{
	struct json_object *array = jsonl_array();
	const struct part *leak;

	list_for_each(leak, &row->leaks.values) {
		struct json_object *object = jsonl_push(array, jsonl_object());

		site_set_json(object, leak->record);
		jsonl_set_integer(object, "count", leak->figures.count);
	}
	return array;
}

static struct json_object *starts_json(const struct marker *marker)
{
	struct json_object *array = jsonl_array();
	const struct record *site;

	list_for_each(site, &marker->sites)
		if (site_is(site, "start"))
			site_set_json(jsonl_push(array, jsonl_object()), site);
	return array;
}

static void set_accounting(struct json_object *object, const struct result *result,
			   const struct row *row, const struct catalog *catalog)
{
	const struct marker *marker = map_get(&catalog->markers, row->name);

	for (int i = row->is_interval ? 0 : FIRST_EVENT_COUNTER; i < NR_COUNTERS; i++)
		jsonl_set_integer(object, counter_names[i], row->counters[i]);
	if (row->is_interval && result->period)
		jsonl_set_integer(object, "open_before", row->open_before);
	if (row->leaks.values.count)
		jsonl_set(object, "leaks", leaks_json(row));
	if (row->counters[OPEN] && marker)
		jsonl_set(object, "starts", starts_json(marker));
}

void result_print_json(const struct result *result, const struct catalog *catalog, FILE *out)
{
	char *value __autofree = result_option(result->options, "value");
	char *by __autofree = result_option(result->options, "by");
	time_t now = time(NULL);
	const struct row *row;

	list_for_each(row, &result->rows.values) {
		struct json_object *object = jsonl_object();

		jsonl_set_text(object, "name", row->name);
		jsonl_set_text(object, "type", row->is_interval ? "interval" : "event");
		jsonl_set_integer(object, "format_version", RESULT_FORMAT_VERSION);
		jsonl_set_text(object, "pattern", result->pattern);
		jsonl_set_text(object, "options", result->options);
		jsonl_set_integer(object, "time", now);
		jsonl_set_integer(object, "elapsed_ns", row->elapsed_ns);
		if (result->period)
			jsonl_set_integer(object, "period", result->period);
		set_accounting(object, result, row, catalog);
		set_figures(object, &row->figures, row->is_interval, value);
		if (by)
			jsonl_set(object, "groups", groups_json(row, value));
		if (row->steps.values.count)
			jsonl_set(object, "steps", steps_json(row));
		jsonl_print(object, out);
	}
}
