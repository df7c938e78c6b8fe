// SPDX-License-Identifier: GPL-2.0
/* stat --format prometheus: the text exposition format. */
#include <string.h>

#include "result_print.h"
#include "util/text.h"

/*
 * Every histogram has the bounds 2^N - 1, for the same N everywhere, so that
 * machines add up. Each ends one of the kernel's buckets, so the counts are exact.
 */
#define FIRST_TIME_BIT	6	/* 63 ns */
#define LAST_BIT	40	/* 18 minutes */

enum source { ROWS, GROUPS, STEPS };

/* One series, or those of one histogram. */
struct series {
	const char *metric, *labels;
	const struct row *row;
	const struct figures *figures;
	FILE *out;
};

struct family {
	const char *metric, *type, *help;
	enum source source;
	bool of_events, of_intervals, needs_value;
	void (*print)(const struct series *series);
};

static void add_label(char **labels, const char *prefix, const char *name, const char *value)
{
	char *safe __autofree = text_safe(value);
	char *quoted __autofree = xzalloc(2 * strlen(safe) + 1);
	char *out = quoted;

	for (const char *c = safe; *c; c++) {
		if (*c == '"' || *c == '\\')
			*out++ = '\\';
		*out++ = *c;
	}
	append(labels, "%s%s%s=\"%s\"", *labels ? "," : "", prefix, name, quoted);
}

static void add_part_labels(char **labels, const struct part *part)
{
	if (part->other) {
		add_label(labels, "", "other", "true");
		return;
	}
	for (size_t i = 0; i < part->record->nr_fields; i++) {
		const struct field *field = &part->record->fields[i];
		const char *name = skip_prefix(field->key, "key.");

		/* To Prometheus, an empty label is the same as none. */
		if (name)
			add_label(labels, "by_", name, *field->value ? field->value : "\"\"");
		else if (!strcmp(field->key, "from") || !strcmp(field->key, "to"))
			add_label(labels, "", field->key, field->value);
	}
}

static void print_bucket(const struct series *series, const char *bound, u64 count)
{
	fprintf(series->out, "%s_bucket{%s,le=\"%s\"} %llu\n", series->metric, series->labels,
		bound, count);
}

static void print_hist(const struct series *series, const struct hist *hist, int first_bit,
		       struct number (*format)(s128 value))
{
	for (int bit = first_bit; bit <= LAST_BIT; bit++) {
		s128 bound = ((s128)1 << bit) - 1;

		print_bucket(series, format(bound).text, hist_count_up_to(hist, bound));
	}
	print_bucket(series, "+Inf", hist->count);
	fprintf(series->out, "%s_sum{%s} %s\n", series->metric, series->labels,
		format(hist->sum).text);
	fprintf(series->out, "%s_count{%s} %llu\n", series->metric, series->labels, hist->count);
}

static void print_time(const struct series *series)
{
	print_hist(series, &series->figures->time, FIRST_TIME_BIT, format_seconds);
}

static void print_value(const struct series *series)
{
	print_bucket(series, "-1", hist_count_up_to(&series->figures->value, -1));
	print_hist(series, &series->figures->value, 0, format_integer);
}

static void print_number(const struct series *series, u64 number)
{
	fprintf(series->out, "%s{%s} %llu\n", series->metric, series->labels, number);
}

static void print_count(const struct series *series)
{
	print_number(series, series->figures->count);
}

static void print_started(const struct series *series)
{
	print_number(series, series->row->counters[STARTED]);
}

static void print_open(const struct series *series)
{
	print_number(series, series->row->counters[OPEN]);
}

static void print_uncounted(const struct series *series)
{
	const struct row *row = series->row;

	/* ABANDONED is the sum of its causes. */
	for (int i = row->is_interval ? DROPPED : FIRST_EVENT_COUNTER; i < NR_COUNTERS; i++)
		if (i != ABANDONED)
			fprintf(series->out, "%s{%s,cause=\"%s\"} %llu\n", series->metric,
				series->labels, counter_names[i], row->counters[i]);
}

static const struct family families[] = {
	{ "kmark_events_total", "counter", "Times that an event fired.",
	  ROWS, .of_events = true, .print = print_count },
	{ "kmark_events_uncounted_total", "counter", "Events that were not counted, by cause.",
	  ROWS, .of_events = true, .print = print_uncounted },
	{ "kmark_duration_seconds", "histogram", "Lengths of finished intervals.",
	  ROWS, .of_intervals = true, .print = print_time },
	{ "kmark_started_total", "counter", "Intervals that started.",
	  ROWS, .of_intervals = true, .print = print_started },
	{ "kmark_open", "gauge", "Intervals in flight.",
	  ROWS, .of_intervals = true, .print = print_open },
	{ "kmark_untimed_total", "counter", "Starts, steps and ends that were not timed, by cause.",
	  ROWS, .of_intervals = true, .print = print_uncounted },
	{ "kmark_value", "histogram", "Values of the field given to --value.",
	  ROWS, true, true, .needs_value = true, .print = print_value },
	{ "kmark_group_events_total", "counter", "Times that an event fired, by group.",
	  GROUPS, .of_events = true, .print = print_count },
	{ "kmark_group_duration_seconds", "histogram", "Lengths of finished intervals, by group.",
	  GROUPS, .of_intervals = true, .print = print_time },
	{ "kmark_group_value", "histogram", "Values of the field given to --value, by group.",
	  GROUPS, true, true, .needs_value = true, .print = print_value },
	{ "kmark_step_duration_seconds", "histogram", "Time from one step to the next.",
	  STEPS, .of_intervals = true, .print = print_time },
};

static void print_series(const struct family *family, const struct series *series, bool *headed)
{
	if (family->needs_value && !series->figures->value.count)
		return;
	if (!*headed)
		fprintf(series->out, "# HELP %s %s\n# TYPE %s %s\n", family->metric, family->help,
			family->metric, family->type);
	*headed = true;
	family->print(series);
}

static void print_row(const struct family *family, const struct row *row, const char *query,
		      bool *headed, FILE *out)
{
	char *labels __autofree = NULL;
	const struct map *parts = family->source == GROUPS ? &row->groups : &row->steps;
	struct series series = { family->metric, NULL, row, &row->figures, out };
	const struct part *part;

	add_label(&labels, "", "name", row->name);
	add_label(&labels, "", "query", query);
	/* One name may be both an event and an interval. */
	if (family->of_events && family->of_intervals)
		add_label(&labels, "", "type", row->is_interval ? "interval" : "event");
	series.labels = labels;
	if (family->source == ROWS) {
		print_series(family, &series, headed);
		return;
	}
	list_for_each(part, &parts->values) {
		char *part_labels __autofree = xstrdup(labels);

		add_part_labels(&part_labels, part);
		series.labels = part_labels;
		series.figures = &part->figures;
		print_series(family, &series, headed);
	}
}

static void print_family(const struct family *family, const struct list *results, FILE *out)
{
	const struct result *result;
	const struct row *row;
	bool headed = false;

	list_for_each(result, results) {
		char *query __autofree = result_query(result);

		list_for_each(row, &result->rows.values)
			if (row->is_interval ? family->of_intervals : family->of_events)
				print_row(family, row, query, &headed, out);
	}
}

void results_print_prometheus(const struct list *results, FILE *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		print_family(&families[i], results, out);
}
