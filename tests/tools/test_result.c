// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "stat/result_load.h"
#include "stat/result_print.h"
#include "unit.h"

static struct result *parse_result(const char *text)
{
	FILE *file = fmemopen((char *)text, strlen(text), "r");
	struct list results = {};
	struct result *result;

	results_read(&results, file);
	fclose(file);
	CHECK(results.count == 1);
	result = results.items[0];
	list_clear(&results, NULL);
	return result;
}

TEST(repeated_lines_add_up_and_unknown_ones_are_skipped)
{
	struct result *result =
		parse_result("enabled pattern=\"a*\" options=\"by=fd where x == \\x22 value=y\\x22\"\n"
			     "event name=a count=3 novelty=1\n"
			     "group name=a key.fd=1 count=1\n"
			     "novelty name=a\n"
			     "group name=a key.fd=1 count=2\n"
			     "event name=a count=4\n");
	struct row *row = result_row(result, "a", false);

	char *by __autofree = result_option(result->options, "by");

	CHECK(row->figures.count == 7 && row->groups.values.count == 1);
	CHECK(row_part(&row->groups, "fd=1", false)->figures.count == 3);
	CHECK_TEXT(by, "fd");
	CHECK(!result_option(result->options, "value"));
	result_free(result);
}

static void add_random_intervals(struct result *totals)
{
	totals->elapsed_ns += NSEC_PER_SEC;
	for (u64 count = random_below(30); count; count--) {
		struct row *row = result_row(totals, random_below(2) ? "a" : "b", true);
		s128 value = random_magnitude(64);

		row->counters[STARTED]++;
		row->figures.count++;
		hist_add(&row->figures.time, random_magnitude(40));
		hist_add(&row->figures.value, value >> 63 || random_below(2) ? value : -value);
	}
}

/* Only the sum of values may be off, where it has passed 64 bits and is read as a double. */
static void check_same_hist(const struct hist *a, const struct hist *b, bool exact_sum)
{
	CHECK(a->count == b->count && a->min == b->min && a->max == b->max);
	CHECK(exact_sum ? a->sum == b->sum : llabs((long long)(a->sum - b->sum)) < 1 << 20);
	for (int percent = 1; a->count && percent < 100; percent++)
		CHECK(hist_percentile(a, percent) == hist_percentile(b, percent));
}

static void save_periods(struct result *totals, FILE *file)
{
	for (int period = 1; period <= 10; period++) {
		struct result *previous = result_copy(totals), *shown;

		add_random_intervals(totals);
		shown = result_copy(totals);
		result_subtract(shown, previous);
		shown->period = period;
		result_print_json(shown, &(struct catalog){}, file);
		result_free(previous);
		result_free(shown);
	}
	fflush(file);
}

TEST(saved_periods_load_as_their_total)
{
	for (int round = 0; round < 50; round++) {
		struct result *totals = result_new("*", "value=v"), *loaded;
		FILE *file = must(tmpfile());

		char *path __autofree = xasprintf("/proc/self/fd/%d", fileno(file));
		const struct row *row;

		save_periods(totals, file);
		loaded = result_load(path);
		list_for_each(row, &totals->rows.values) {
			const struct row *twin = result_row(loaded, row->name, true);

			CHECK(twin->counters[STARTED] == row->counters[STARTED]);
			check_same_hist(&twin->figures.time, &row->figures.time, true);
			check_same_hist(&twin->figures.value, &row->figures.value, false);
		}
		result_free(totals);
		result_free(loaded);
		fclose(file);
	}
}
