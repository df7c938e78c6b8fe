// SPDX-License-Identifier: GPL-2.0
/* Any line is refused at a place in it, or gives a filter that always comes to an end. */
#include "../../kernel/probes/filter.c"
#include "../../kernel/probes/line.c"
#include "../../kernel/probes/options.c"

static void check_filter(const struct filter *filter)
{
	int i, result;

	assert(filter->texts_len <= sizeof(filter->texts));
	for (i = 0; i < filter->nr_tests; i++) {
		const struct filter_test *test = &filter->tests[i];

		assert(test->field.text[0] && test->next[0] != test->next[1]);
		for (result = 0; result < 2; result++)
			assert(test->next[result] < 0 ||
			       (test->next[result] > i && test->next[result] < filter->nr_tests));
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct stat_options *options = calloc(1, sizeof(*options));
	struct filter *where = calloc(1, sizeof(*where));
	char pattern[MARKER_PATTERN_MAX + 1];
	struct line *line = calloc(1, sizeof(*line));
	struct line_error error = {};

	memcpy(line->text, data, min_t(size_t, size, LINE_MAX_LEN));
	line->at = line->text;
	line->error = &error;
	if (marker_line_pattern(line, pattern) || marker_stat_options_parse(line, options, where)) {
		assert(error.text[0] && error.column >= 0 && error.column <= strlen(line->text));
	} else {
		assert(pattern[0] && options->nr_by <= STAT_MAX_BY);
		assert(options->groups >= 1 && options->groups <= STAT_MAX_GROUPS);
		check_filter(where);
	}
	free(line);
	free(where);
	free(options);
	return 0;
}
