// SPDX-License-Identifier: GPL-2.0
/* Results from the lines of /proc/marker/stat. */
#include "result.h"
#include "util/jsonl.h"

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

	jsonl_merge(key, ids);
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
