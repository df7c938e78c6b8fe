// SPDX-License-Identifier: GPL-2.0
/* stat's tables for the terminal. */
#include <math.h>
#include <string.h>

#include "result_print.h"
#include "util/table.h"
#include "util/text.h"

#define INDENT		2
#define HIST_COLUMNS	">MIN >P50 >P90 >P99 >MAX >MEAN >SUM"
#define NR_HIST_COLUMNS	7
#define NAMED_IDLE	5	/* markers that never fired; the rest are only counted */

struct printer {
	const struct result *result;
	const struct catalog *catalog;
	char *value;		/* the field of --value */
	struct list by;		/* the fields of --by */
	FILE *out;
};

static void add_hist_cells(struct table *table, const struct hist *hist, enum hist_unit unit)
{
	static const double percents[] = { 50, 90, 99 };

	if (!hist->count) {
		for (int i = 0; i < NR_HIST_COLUMNS; i++)
			table_cell(table, "-");
		return;
	}
	table_cell(table, "%s%s", hist->min_is_bound ? "~" : "", hist_format(hist->min, unit).text);
	for (size_t i = 0; i < ARRAY_SIZE(percents); i++)
		table_text(table, hist_format(hist_percentile(hist, percents[i]), unit).text);
	table_cell(table, "%s%s", hist->max_is_bound ? "~" : "", hist_format(hist->max, unit).text);
	table_text(table, hist_format_mean(hist, unit).text);
	table_text(table, hist_format(hist->sum, unit).text);
}

static void print_summary(const struct printer *printer, bool intervals)
{
	struct table table = {};
	const struct row *row;

	table_columns(&table, intervals ? "INTERVAL >COUNT " HIST_COLUMNS : "EVENT >COUNT >RATE");
	list_for_each(row, &printer->result->rows.values) {
		double seconds = (double)(row->elapsed_ns ?: 1) / NSEC_PER_SEC;

		if (row->is_interval != intervals || !row_is_active(row))
			continue;
		table_text(&table, row->name);
		table_cell(&table, "%llu", row->figures.count);
		if (intervals)
			add_hist_cells(&table, &row->figures.time, HIST_NS);
		else
			table_cell(&table, "%s/s", format_real(row->figures.count / seconds).text);
	}
	table_print_apart(&table, printer->out);
}

static void add_key_cells(const struct printer *printer, struct table *table,
			  const struct part *group)
{
	const char *field;

	list_for_each(field, &printer->by) {
		char *key __autofree = xasprintf("key.%s", field);
		const char *text = record_find(group->record, key) ?: "-";

		if (group->other)
			table_text(table, field_at ? "" : group->id);
		else
			table_text(table, *text ? text : "\"\"");
	}
}

static void print_room_hint(const struct printer *printer, const struct map *parts)
{
	const struct part *last = parts->values.items[parts->values.count - 1];

	if (last->other)
		fprintf(printer->out, "%*s%s is what found no room; --groups N makes more\n", INDENT,
			"", last->id);
}

/* @unit chooses between the durations and the values. */
static void print_groups(const struct printer *printer, const struct row *row, enum hist_unit unit)
{
	bool of_values = unit == HIST_PLAIN, has_hist = of_values || row->is_interval;
	const struct part *group;
	struct table table = {};
	const char *field;

	if (!row_is_grouped(row))
		return;
	fprintf(printer->out, "\n%s%s%s, by", row->name, of_values ? ": " : "",
		of_values ? printer->value : "");
	list_for_each(field, &printer->by) {
		fprintf(printer->out, "%s %s", field_at ? "," : "", field);
		table_columns(&table, field);
	}
	fputc('\n', printer->out);
	table_columns(&table, has_hist ? ">COUNT " HIST_COLUMNS : ">COUNT");
	list_for_each(group, &row->groups.values) {
		const struct figures *figures = &group->figures;

		add_key_cells(printer, &table, group);
		table_cell(&table, "%llu", of_values ? figures->value.count : figures->count);
		if (has_hist)
			add_hist_cells(&table, of_values ? &figures->value : &figures->time, unit);
	}
	table_print(&table, printer->out, INDENT);
	print_room_hint(printer, &row->groups);
}

static void print_steps(const struct printer *printer, const struct row *row)
{
	double total = row_step_time(row) ?: 1;
	struct table table = {};
	const struct part *step;

	if (!row->steps.values.count)
		return;
	fprintf(printer->out, "\n%s, by step\n", row->name);
	table_columns(&table, "STEP >SHARE >COUNT " HIST_COLUMNS);
	list_for_each(step, &row->steps.values) {
		table_text(&table, step->id);
		table_cell(&table, "%.1f%%", 100 * (step->figures.time.sum / total));
		table_cell(&table, "%llu", step->figures.count);
		add_hist_cells(&table, &step->figures.time, HIST_NS);
	}
	table_print(&table, printer->out, INDENT);
	print_room_hint(printer, &row->steps);
}

static void print_values(const struct printer *printer, const struct row *row)
{
	const struct hist *values = &row->figures.value;
	struct table table = {};

	fprintf(printer->out, "\n%s: %s\n", row->name, printer->value);
	table_columns(&table, ">COUNT " HIST_COLUMNS);
	table_cell(&table, "%llu", values->count);
	add_hist_cells(&table, values, HIST_PLAIN);
	table_print(&table, printer->out, INDENT);
	fputc('\n', printer->out);
	hist_draw(values, HIST_PLAIN, printer->out, INDENT);
	print_groups(printer, row, HIST_PLAIN);
}

static void print_details(const struct printer *printer, const struct row *row)
{
	bool has_values = printer->value && row->figures.value.count;

	if (row->figures.time.count) {
		fprintf(printer->out, "\n%s\n", row->name);
		hist_draw(&row->figures.time, HIST_NS, printer->out, INDENT);
	}
	if (row->is_interval || !has_values)
		print_groups(printer, row, HIST_NS);
	print_steps(printer, row);
	if (has_values)
		print_values(printer, row);
}

static void print_starts(const struct printer *printer, const struct row *row)
{
	const struct marker *marker = map_get(&printer->catalog->markers, row->name);
	const char *joint = ", started at";
	const struct record *site;

	if (!marker)
		return;
	list_for_each(site, &marker->sites) {
		char *place __autofree = site_place(site);

		if (site_is(site, "start")) {
			fprintf(printer->out, "%s %s", joint, place);
			joint = " or";
		}
	}
}

/* Whether more were left open than the finished ones' time in flight explains (Little's law). */
static bool is_piling_up(const struct row *row)
{
	double usual = (double)row->figures.time.sum / (row->elapsed_ns ?: 1);

	return row->counters[OPEN] > row->open_before + 2 * usual + 4 * sqrt(usual);
}

static void print_leaks(const struct printer *printer, const struct row *row)
{
	const struct part *leak;

	list_for_each(leak, &row->leaks.values) {
		char *place __autofree = site_place(leak->record);

		fprintf(printer->out, "%*s%llu that started at %s never ended\n", INDENT, "",
			leak->figures.count, place);
	}
	if (row->leaks.values.count || is_piling_up(row))
		fprintf(printer->out,
			"%*sIf a return skips the end, add trace_mark_cancel() there or use trace_mark_scope().\n",
			INDENT, "");
}

static void print_accounting(const struct printer *printer, const struct row *row)
{
	FILE *out = printer->out;
	bool any = false;

	for (int i = 0; i < NR_COUNTERS; i++) {
		if (!counter_meanings[i] || !row->counters[i])
			continue;
		if (!any && row->is_interval)
			fprintf(out, "\n%s: %llu started, %llu timed\n", row->name,
				row->counters[STARTED], row->figures.count);
		else if (!any)
			fprintf(out, "\n%s: %llu counted\n", row->name, row->figures.count);
		any = true;
		fprintf(out, "%*s%llu %s", INDENT, "", row->counters[i], counter_meanings[i]);
		if (i == OPEN)
			print_starts(printer, row);
		fputc('\n', out);
	}
	if (any)
		print_leaks(printer, row);
}

static void print_idle(const struct printer *printer)
{
	const struct row *row;
	size_t idle = 0;

	list_for_each(row, &printer->result->rows.values)
		if (!row_is_active(row) && ++idle <= NAMED_IDLE)
			fprintf(printer->out, "%s %s", idle == 1 ? "\nNever fired:" : ",", row->name);
	if (idle > NAMED_IDLE)
		fprintf(printer->out, " and %zu more", idle - NAMED_IDLE);
	if (idle)
		fputc('\n', printer->out);
}

static void print_title(const struct result *result, FILE *out)
{
	char *query __autofree = result_query(result);
	char *safe __autofree = text_safe(query);

	if (result->period)
		fprintf(out, "%sPeriod %llu of ", result->period > 1 ? "\n" : "", result->period);
	fprintf(out, "%s, over %s%s\n", safe, format_ns(result->elapsed_ns).text,
		result_is_active(result) ? "" : ": nothing fired");
}

void result_print_text(const struct result *result, const struct catalog *catalog, FILE *out)
{
	char *value __autofree = result_option(result->options, "value");
	char *by __autofree = result_option(result->options, "by");
	struct printer printer = { result, catalog, value, .out = out };
	const struct row *row;

	print_title(result, out);
	if (!result_is_active(result))
		return;
	list_add_words(&printer.by, by ?: "", ",");
	print_summary(&printer, true);
	print_summary(&printer, false);
	list_for_each(row, &result->rows.values)
		print_details(&printer, row);
	list_for_each(row, &result->rows.values)
		print_accounting(&printer, row);
	if (!result->period)
		print_idle(&printer);
	list_clear(&printer.by, free);
}
