// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "report.h"
#include "tally.h"
#include "util/jsonl.h"

static size_t heat_row(u64 ns)
{
	int top_bit = 63 - __builtin_clzll(ns | 1);

	return top_bit ? 2 * top_bit + (ns >> (top_bit - 1) & 1) : ns;
}

u64 tally_heat_floor(size_t row)
{
	return row < 2 ? row : (2ULL + row % 2) << (row / 2 - 1);
}

static void halve(u64 *columns)
{
	for (size_t i = 0; columns && i < NR_COLUMNS; i++)
		columns[i] = i < NR_COLUMNS / 2 ? columns[2 * i] + columns[2 * i + 1] : 0;
}

/* The length is not known beforehand, so columns double in width whenever they run out. */
static size_t column_of(struct tally *tally, u64 time_ns)
{
	struct tally_row *row;
	u64 offset;

	if (!tally->column_ns) {
		tally->first_ns = time_ns;
		tally->column_ns = 1;
	}
	offset = time_ns > tally->first_ns ? time_ns - tally->first_ns : 0;
	for (; offset / tally->column_ns >= NR_COLUMNS; tally->column_ns *= 2) {
		halve(tally->losses);
		list_for_each(row, &tally->rows.values) {
			halve(row->columns);
			for (size_t i = 0; i < NR_HEAT_ROWS; i++)
				halve(row->heat[i]);
		}
	}
	return offset / tally->column_ns;
}

static struct tally_row *row_of(struct tally *tally, const struct event *event)
{
	char *key __autofree = xasprintf("%d%s", event->kind, event->name);
	struct tally_row *row = map_get(&tally->rows, key);

	if (!row) {
		row = xzalloc(sizeof(*row));
		row->name = event->name;
		row->kind = event->kind;
		map_add(&tally->rows, key, row);
	}
	return row;
}

static void clear_slow(struct slow *slow)
{
	free((char *)slow->starter.comm);
	free(slow->text);
	json_object_put(slow->json);
}

static void keep_if_slow(struct tally_row *row, const struct event *event)
{
	size_t at = row->nr_slowest;

	while (at && row->slowest[at - 1].duration_ns < event->duration_ns)
		at--;
	if (at == NR_SLOWEST)
		return;
	if (row->nr_slowest == NR_SLOWEST)
		clear_slow(&row->slowest[--row->nr_slowest]);
	memmove(row->slowest + at + 1, row->slowest + at, (row->nr_slowest++ - at) * sizeof(struct slow));
	row->slowest[at] = (struct slow){
		.duration_ns = event->duration_ns,
		.start_ns = event_start_ns(event),
		.starter = event->starter,
		.text = xstrdup(event_text(event)),
		.json = report_set_event(jsonl_object(), event),
	};
	row->slowest[at].starter.comm = xstrdup(event->starter.comm);
}

void tally_add(const struct event *event, void *context)
{
	struct tally *tally = context;
	size_t column = column_of(tally, event->time_ns);
	struct tally_row *row = row_of(tally, event);
	u64 **heat;

	tally->losses[column] += !!event->lost_before;
	row->count++;
	row->columns[column]++;
	if (event->kind != KIND_INTERVAL)
		return;
	hist_add(&row->hist, event->duration_ns);
	keep_if_slow(row, event);
	heat = &row->heat[heat_row(event->duration_ns)];
	if (!*heat)
		*heat = xzalloc(sizeof(row->columns));
	(*heat)[column]++;
}

static int weightiest_first(const void *a, const void *b)
{
	const struct tally_row *first = a, *second = b;

	return ORDER(second->hist.sum, first->hist.sum) ?: ORDER(first->kind, second->kind) ?:
	       ORDER(second->count, first->count) ?: strcmp(first->name, second->name);
}

void tally_sort(struct tally *tally)
{
	list_sort(&tally->rows.values, weightiest_first);
}

struct json_object *tally_row_json(const struct tally_row *row)
{
	struct json_object *object = jsonl_object();

	jsonl_set_text(object, "type", event_kind_names[row->kind]);
	jsonl_set_text(object, "name", row->name);
	jsonl_set_integer(object, "count", row->count);
	if (row->kind != KIND_INTERVAL)
		return object;
	jsonl_set_integer(object, "min_ns", row->hist.min);
	jsonl_set_integer(object, "max_ns", row->hist.max);
	jsonl_set_integer(object, "sum_ns", row->hist.sum);
	jsonl_set_integer(object, "p50_ns", hist_percentile(&row->hist, 50));
	jsonl_set_integer(object, "p99_ns", hist_percentile(&row->hist, 99));
	return object;
}

static void free_row(void *item)
{
	struct tally_row *row = item;

	for (size_t i = 0; i < NR_HEAT_ROWS; i++)
		free(row->heat[i]);
	for (size_t i = 0; i < row->nr_slowest; i++)
		clear_slow(&row->slowest[i]);
	hist_clear(&row->hist);
	free(row);
}

void tally_clear(struct tally *tally)
{
	map_clear(&tally->rows, free_row);
}
