// SPDX-License-Identifier: GPL-2.0
/* The data that page/report.js draws. */
#include <string.h>

#include "page/page.h"
#include "report.h"
#include "tally.h"
#include "util/jsonl.h"

struct gathered {
	struct tally tally;
	struct nest nest;
};

static void add_event(const struct event *event, void *context)
{
	struct gathered *gathered = context;

	tally_add(event, &gathered->tally);
	nest_add(&gathered->nest, event, NULL);
}

static struct json_object *columns_json(const u64 *columns)
{
	struct json_object *array = jsonl_array();

	for (size_t i = 0; i < NR_COLUMNS; i++)
		jsonl_push(array, jsonl_integer(columns[i]));
	return array;
}

/* The rows from the shortest duration to the longest, with any empty ones between. */
static struct json_object *heat_json(const struct tally_row *row)
{
	struct json_object *array = jsonl_array();

	for (size_t i = 0; i < NR_HEAT_ROWS; i++) {
		s128 end = i + 1 < NR_HEAT_ROWS ? tally_heat_floor(i + 1) : (s128)UINT64_MAX + 1;
		struct json_object *object;

		if (end <= row->hist.min || tally_heat_floor(i) > row->hist.max)
			continue;
		object = jsonl_push(array, jsonl_object());
		jsonl_set_integer(object, "from_ns", tally_heat_floor(i));
		jsonl_set_integer(object, "to_ns", end);
		jsonl_set(object, "columns", row->heat[i] ? columns_json(row->heat[i]) : jsonl_array());
	}
	return array;
}

static struct json_object *slowest_json(const struct tally_row *row)
{
	struct json_object *array = jsonl_array();

	for (const struct slow *slow = row->slowest; slow < row->slowest + row->nr_slowest; slow++) {
		struct json_object *object = jsonl_push(array, jsonl_object());

		jsonl_set_integer(object, "duration_ns", slow->duration_ns);
		jsonl_set_text(object, "started", format_seconds(slow->start_ns).text);
		jsonl_set_integer(object, "pid", slow->starter.pid);
		jsonl_set(object, "comm", page_text(slow->starter.comm));
		jsonl_set(object, "text", page_text(slow->text));
	}
	return array;
}

static struct json_object *recording_json(const struct report *report, const struct tally *tally)
{
	struct json_object *recording = report_totals(report);
	struct json_object *rows = jsonl_set(recording, "rows", jsonl_array());
	const struct tally_row *row;

	jsonl_set_integer(recording, "column_ns", tally->column_ns ?: 1);
	jsonl_set(recording, "losses", columns_json(tally->losses));
	list_for_each(row, &tally->rows.values) {
		struct json_object *object = jsonl_push(rows, tally_row_json(row));

		jsonl_set(object, "columns", columns_json(row->columns));
		if (row->kind == KIND_INTERVAL) {
			jsonl_set(object, "heat", heat_json(row));
			jsonl_set(object, "slowest", slowest_json(row));
		}
	}
	return recording;
}

void report_html(struct report *report)
{
	struct gathered gathered = {};
	struct json_object *data;
	struct flame flame = {};

	report_read(report, add_event, &gathered);
	tally_sort(&gathered.tally);
	report_build_stacks(report, &gathered.nest, &flame);

	data = page_data(basename(report->input.path), &report->notes);
	jsonl_set(data, "recording", recording_json(report, &gathered.tally));
	if (!flame_is_empty(&flame))
		jsonl_set(data, "flame", flame_page_data(&flame));
	page_print(data, output_begin(&report->output));

	flame_clear(&flame);
	nest_clear(&gathered.nest);
	tally_clear(&gathered.tally);
}
