// SPDX-License-Identifier: GPL-2.0
/* kmark diff: what moved between two saved results, and whether by more than noise. */
#include <math.h>
#include <string.h>

#include "cli/options.h"
#include "stat/compare.h"
#include "stat/result_load.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/table.h"
#include "util/text.h"

#define INDENT 2

enum side { A, B, NR_SIDES };

struct differ {
	bool json, told_of_options;
	FILE *out;
};

/* One name, group or pair of steps. A side that lacks it has NULL figures. */
struct subject {
	const struct row *row;
	const char *part_kind, *part;
	const struct figures *figures[NR_SIDES];
	u64 elapsed_ns[NR_SIDES], lost[NR_SIDES];
	bool values_agree;
};

/* What is said of a subject. */
struct report {
	struct json_object *object;
	struct table table;
};

/* One of a subject's two histograms. */
struct measure {
	const char *json_prefix, *json_suffix, *label;
	enum hist_unit unit;
	const char *up, *down;
};

static const struct measure durations = { "", "_ns", "", HIST_NS, "slower", "faster" };
static const struct measure values = { "value_", "", "value ", HIST_PLAIN, "higher", "lower" };

static const char *verdict_word(enum verdict verdict, const char *up, const char *down)
{
	const char *const words[] = {
		[SAME] = "within noise", [UP] = up, [DOWN] = down, [MIXED] = "mixed",
		[TOO_FEW] = "too few samples",
	};

	return words[verdict];
}

static void add_cells(struct table *table, const char *label, const char *a, const char *b,
		      double change)
{
	table_text(table, label);
	table_text(table, a);
	table_text(table, b);
	if (!isfinite(change))
		table_cell(table, "-");
	else if (change >= 9)	/* "44x" is easier to take in than "+4279.0%" */
		table_cell(table, "%.0fx", change + 1);
	else
		table_cell(table, "%+.1f%%", 100 * change);
}

static struct json_object *number_json(double number)
{
	return fabs(number) >= 1e5 ? jsonl_integer(round(number)) : jsonl_real(number);
}

static struct json_object *set_pair(struct report *report, const char *key, double a, double b)
{
	struct json_object *pair = jsonl_set(report->object, key, jsonl_object());

	jsonl_set(pair, "a", number_json(a));
	jsonl_set(pair, "b", number_json(b));
	jsonl_set(pair, "change", jsonl_real(relative_change(a, b)));
	return pair;
}

static void set_shift(struct report *report, const char *key, const struct shift *shift,
		      const char *verdict)
{
	struct json_object *pair = set_pair(report, key, shift->a, shift->b);

	jsonl_set(pair, "p", jsonl_real(shift->p));
	jsonl_set_text(pair, "verdict", verdict);
}

static void add_verdict_cell(struct table *table, const struct shift *shift, const char *verdict)
{
	if (shift->verdict != UP && shift->verdict != DOWN)
		table_text(table, verdict);
	else if (shift->p < 1e-6)
		table_cell(table, "%s (p < 1e-06)", verdict);
	else
		table_cell(table, "%s (p = %.1g)", verdict, shift->p);
}

static void report_count(struct report *report, const char *key, u64 a, u64 b)
{
	set_pair(report, key, a, b);
	add_cells(&report->table, key, format_integer(a).text, format_integer(b).text,
		  relative_change(a, b));
	table_text(&report->table, "");
}

static const char *report_rate(struct report *report, const struct subject *subject)
{
	struct shift shift = compare_rates(subject->figures[A]->count, subject->elapsed_ns[A],
					   subject->figures[B]->count, subject->elapsed_ns[B]);
	const char *verdict = verdict_word(shift.verdict, "more often", "less often");

	set_shift(report, "rate", &shift, verdict);
	add_cells(&report->table, "per second", format_real(shift.a).text, format_real(shift.b).text,
		  relative_change(shift.a, shift.b));
	add_verdict_cell(&report->table, &shift, verdict);
	return verdict;
}

static void report_percentile(struct report *report, const struct measure *measure, double percent,
			      const struct shift *shift)
{
	char *label __autofree = xasprintf("%sp%g", measure->label, percent);
	char *key __autofree = xasprintf("%sp%g%s", measure->json_prefix,
					 percent > 99 ? percent * 10 : percent, measure->json_suffix);
	const char *verdict = verdict_word(shift->verdict, measure->up, measure->down);
	bool always_shown = percent == 50 || percent == 90 || percent == 99;

	set_shift(report, key, shift, verdict);
	if (!always_shown && shift->verdict != UP && shift->verdict != DOWN)
		return;
	add_cells(&report->table, label, hist_format(shift->a, measure->unit).text,
		  hist_format(shift->b, measure->unit).text, relative_change(shift->a, shift->b));
	add_verdict_cell(&report->table, shift, verdict);
}

static const char *report_hists(struct report *report, const struct measure *measure,
				const struct hist *a, const struct hist *b)
{
	char *key __autofree = xasprintf("%smean%s", measure->json_prefix, measure->json_suffix);
	char *label __autofree = xasprintf("%smean", measure->label);
	struct comparison comparison;

	if (!a->count || !b->count)
		return verdict_word(TOO_FEW, NULL, NULL);
	comparison = compare_hists(a, b);
	for (size_t i = 0; i < NR_TESTED_PERCENTILES; i++)
		report_percentile(report, measure, tested_percentiles[i], &comparison.shifts[i]);
	set_pair(report, key, hist_mean(a), hist_mean(b));
	add_cells(&report->table, label, hist_format_mean(a, measure->unit).text,
		  hist_format_mean(b, measure->unit).text,
		  relative_change(hist_mean(a), hist_mean(b)));
	table_text(&report->table, "");
	return verdict_word(comparison.verdict, measure->up, measure->down);
}

/* Returns the verdict: on the durations of an interval, or on the rate of an event. */
static const char *report_subject(struct report *report, const struct subject *subject,
				  const char **value_verdict)
{
	const struct figures *a = subject->figures[A], *b = subject->figures[B];
	const char *verdict;

	report_count(report, "count", a ? a->count : 0, b ? b->count : 0);
	if (subject->lost[A] || subject->lost[B])
		report_count(report, "lost", subject->lost[A], subject->lost[B]);
	if (!a || !b)
		return a ? "only in A" : "only in B";
	verdict = report_rate(report, subject);
	if (subject->row->is_interval)
		verdict = report_hists(report, &durations, &a->time, &b->time);
	if (subject->values_agree && (a->value.count || b->value.count))
		*value_verdict = report_hists(report, &values, &a->value, &b->value);
	return verdict;
}

static void print_subject(const struct differ *differ, const struct subject *subject)
{
	char *title __autofree = xstrdup(subject->row->name);
	struct report report = { .object = jsonl_object() };
	const char *verdict, *value_verdict = NULL;

	jsonl_set_text(report.object, "name", subject->row->name);
	jsonl_set_text(report.object, "type", subject->row->is_interval ? "interval" : "event");
	if (subject->part) {
		jsonl_set_text(report.object, subject->part_kind, subject->part);
		append(&title, " %s", subject->part);
	}
	table_columns(&report.table, " >A >B >CHANGE ");
	verdict = report_subject(&report, subject, &value_verdict);
	jsonl_set_text(report.object, "verdict", verdict);
	append(&title, ": %s", verdict);
	if (value_verdict) {
		jsonl_set_text(report.object, "value_verdict", value_verdict);
		append(&title, "; values: %s", value_verdict);
	}
	if (differ->json) {
		jsonl_print(report.object, differ->out);
		table_clear(&report.table);
		return;
	}
	fputc('\n', differ->out);
	text_print(title, differ->out);
	fputc('\n', differ->out);
	table_print(&report.table, differ->out, INDENT);
	json_object_put(report.object);
}

static void diff_parts(const struct differ *differ, struct subject subject, const char *kind,
		       const struct map *a, const struct map *b)
{
	const struct part *part;

	subject.part_kind = kind;
	subject.lost[A] = 0;
	subject.lost[B] = 0;
	list_for_each(part, &a->values) {
		const struct part *twin = map_get(b, part->id);

		subject.part = part->id;
		subject.figures[A] = &part->figures;
		subject.figures[B] = twin ? &twin->figures : NULL;
		print_subject(differ, &subject);
	}
	subject.figures[A] = NULL;
	list_for_each(part, &b->values) {
		subject.part = part->id;
		subject.figures[B] = &part->figures;
		if (!map_get(a, part->id))
			print_subject(differ, &subject);
	}
}

/* What went unmeasured against the marker's will, and so may bias the figures. */
static u64 count_lost(const struct row *row)
{
	const u64 *counters = row->counters;

	return counters[DROPPED] + counters[RESTARTED] + counters[RECLAIMED] + counters[UNLOADED] +
	       counters[CLOCK] + counters[MISSED];
}

static bool option_agrees(const struct row *a, const struct row *b, const char *name)
{
	char *in_a __autofree = result_option(a->options, name);
	char *in_b __autofree = result_option(b->options, name);

	return in_a && in_b && !strcmp(in_a, in_b);
}

static void diff_rows(struct differ *differ, const struct row *a, const struct row *b)
{
	const struct row *rows[NR_SIDES] = { a, b };
	struct subject subject = { .row = a ?: b };
	bool active = false;

	for (int side = A; side < NR_SIDES; side++) {
		if (!rows[side])
			continue;
		subject.figures[side] = &rows[side]->figures;
		subject.elapsed_ns[side] = rows[side]->elapsed_ns;
		subject.lost[side] = count_lost(rows[side]);
		active |= row_is_active(rows[side]);
	}
	if (!active)
		return;
	if (a && b && strcmp(a->options, b->options) && !differ->told_of_options) {
		note("A and B were measured with different options; only what both have is compared");
		differ->told_of_options = true;
	}
	subject.values_agree = a && b && option_agrees(a, b, "value");
	print_subject(differ, &subject);
	if (a && b && option_agrees(a, b, "by") && (row_is_grouped(a) || row_is_grouped(b)))
		diff_parts(differ, subject, "group", &a->groups, &b->groups);
	if (a && b && a->steps.values.count && b->steps.values.count)
		diff_parts(differ, subject, "step", &a->steps, &b->steps);
}

static void diff_results(struct differ *differ, const struct result *a, const struct result *b)
{
	const struct row *row;

	list_for_each(row, &a->rows.values)
		diff_rows(differ, row, map_get(&b->rows, row->id));
	list_for_each(row, &b->rows.values)
		if (!map_get(&a->rows, row->id))
			diff_rows(differ, NULL, row);
}

static void print_source(const char *side, const char *path, const struct result *result, FILE *out)
{
	char *safe __autofree = text_safe(path);

	fprintf(out, "%s: %s, over %s\n", side, safe, format_ns(result->elapsed_ns).text);
}

static int run_diff(const struct command *command, int argc, char **argv)
{
	struct options options;
	struct differ differ;
	struct output output;
	struct result *a, *b;

	options_parse(&options, command, NULL, argc, argv);
	if (options.nr_files != NR_SIDES)
		die_usage("diff needs two files from 'kmark stat --json', as in: kmark diff before.json after.json");
	if (!strcmp(options.files[A], "-") && !strcmp(options.files[B], "-"))
		die_usage("only one of the two results can come from standard input");
	output_open(&output, options.output, OUTPUT_STREAM);
	for (int side = A; side < NR_SIDES; side++)
		output_spare(&output, options.files[side], "result");
	a = result_load(options.files[A]);
	b = result_load(options.files[B]);
	if (!result_is_active(a) && !result_is_active(b))
		die("no marker fired in either result; measure while the code runs: kmark stat GLOB --json -o FILE -- COMMAND");

	differ = (struct differ){ .json = options.json, .out = output_begin(&output) };
	if (!differ.json) {
		print_source("A", options.files[A], a, differ.out);
		print_source("B", options.files[B], b, differ.out);
	}
	diff_results(&differ, a, b);
	output_end(&output);
	output_close(&output);
	result_free(a);
	result_free(b);
	return EXIT_SUCCESS;
}

const struct command cmd_diff = {
	.name = "diff",
	.operands = "A B",
	.summary = "compare two results saved by 'stat --json'",
	.examples = "  kmark stat 'ds_*' --json -o before.json -- ./workload\n"
		    "  kmark stat 'ds_*' --json -o after.json -- ./workload\n"
		    "  kmark diff before.json after.json\n",
	.takes = TAKES_FILES | TAKES_OUTPUT,
	.run = run_diff,
};
