// SPDX-License-Identifier: GPL-2.0
/* Counts, percentiles, histograms and the slowest intervals of a recording. */
#include "report.h"
#include "tally.h"
#include "util/jsonl.h"
#include "util/table.h"
#include "util/text.h"

static void print_json(const struct report *report, const struct tally *tally, FILE *out)
{
	const struct tally_row *row;

	list_for_each(row, &tally->rows.values) {
		struct json_object *object = tally_row_json(row);
		struct json_object *slowest = row->nr_slowest ? jsonl_set(object, "slowest", jsonl_array()) : NULL;

		for (size_t i = 0; i < row->nr_slowest; i++)
			jsonl_push(slowest, json_object_get(row->slowest[i].json));
		jsonl_print(object, out);
	}
	jsonl_print(report_totals(report), out);
}

static void add_time_cell(struct table *table, const struct tally_row *row, s128 ns)
{
	table_text(table, row->hist.count ? format_ns(ns).text : "");
}

static void print_overview(const struct tally *tally, FILE *out)
{
	const struct tally_row *row;
	struct table table = {};

	table_columns(&table, "NAME KIND >COUNT >MIN >P50 >P99 >MAX >TOTAL");
	list_for_each(row, &tally->rows.values) {
		const struct hist *hist = &row->hist;

		table_text(&table, row->name);
		table_text(&table, event_kind_names[row->kind]);
		table_cell(&table, "%llu", row->count);
		add_time_cell(&table, row, hist->min);
		add_time_cell(&table, row, hist->count ? hist_percentile(hist, 50) : 0);
		add_time_cell(&table, row, hist->count ? hist_percentile(hist, 99) : 0);
		add_time_cell(&table, row, hist->max);
		add_time_cell(&table, row, hist->sum);
	}
	table_print(&table, out, 0);
}

static void print_interval(const struct tally_row *row, FILE *out)
{
	char *name __autofree = text_safe(row->name);
	struct table table = {};

	fprintf(out, "\n%s\n", name);
	hist_draw(&row->hist, HIST_NS, out, 2);
	fputc('\n', out);
	table_columns(&table, ">SLOWEST >STARTED >PID COMM ARGUMENTS");
	for (const struct slow *slow = row->slowest; slow < row->slowest + row->nr_slowest; slow++) {
		table_text(&table, format_ns(slow->duration_ns).text);
		table_text(&table, format_seconds(slow->start_ns).text);
		table_cell(&table, "%d", slow->starter.pid);
		table_text(&table, slow->starter.comm);
		table_text(&table, slow->text);
	}
	table_print(&table, out, 2);
}

static void print_text(const struct input *input, const struct tally *tally, FILE *out)
{
	const struct tally_row *row;

	fprintf(out, "%llu event%s in %s, %s%llu lost\n\n", input->nr_events, plural(input->nr_events),
		format_ns(input->last_ns - input->first_ns).text,
		input->lost_more || input->unreadable ? "more than " : "",
		input->lost + input->missing);
	print_overview(tally, out);
	list_for_each(row, &tally->rows.values)
		if (row->kind == KIND_INTERVAL)
			print_interval(row, out);
}

void report_summary(struct report *report)
{
	struct tally tally = {};

	report_read(report, tally_add, &tally);
	tally_sort(&tally);
	if (report->json)
		print_json(report, &tally, output_begin(&report->output));
	else
		print_text(&report->input, &tally, output_begin(&report->output));
	tally_clear(&tally);
}
