// SPDX-License-Identifier: GPL-2.0
/* Parse an expression in the syntax of ftrace's filters. */
#include <linux/bitops.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "filter.h"

#define MAX_DEPTH	16

/* The results that leave a subexpression, by its value. Bit 2n + r is result r of test n. */
struct exits {
	unsigned long on[2];
};

static bool accept(struct line *line, const char *token)
{
	line->at = skip_spaces(line->at);
	if (!str_has_prefix(line->at, token))
		return false;
	line->at += strlen(token);
	return true;
}

int marker_field_name_parse(struct line *line, struct field_name *name)
{
	const char *start = skip_spaces(line->at), *end = start;

	while (isascii(*end) && (isalnum(*end) || *end == '_'))
		end++;
	if (end == start || isdigit(*start))
		return line_refuse(line, start, "expected the name of a field");
	if (end - start >= sizeof(name->text))
		return line_refuse(line, start, "no field has a name this long");
	strscpy(name->text, start, end - start + 1);
	name->column = line_column(line, start);
	line->at = end;
	return 0;
}

static int parse_operator(struct line *line, enum filter_op *op)
{
	static const char *const spellings[] = {
		[FILTER_EQ] = "==", [FILTER_NE] = "!=", [FILTER_LE] = "<=", [FILTER_GE] = ">=",
		[FILTER_LT] = "<", [FILTER_GT] = ">", [FILTER_BITS] = "&", [FILTER_GLOB] = "~",
	};

	line->at = skip_spaces(line->at);
	for (*op = 0; *op < ARRAY_SIZE(spellings) && !str_has_prefix(line->at, "&&"); ++*op)
		if (accept(line, spellings[*op]))
			return 0;
	return line_refuse(line, line->at, "expected one of == != < <= > >= & ~");
}

static int parse_value(struct line *line, struct filter *filter, struct filter_test *test)
{
	const char *start = skip_spaces(line->at), *end;
	char *text = filter->texts + filter->texts_len;
	bool quoted = *start == '"' || *start == '\'';

	end = quoted ? strchr(start + 1, *start) : start + strcspn(start, " \t()&|=<>");
	if (!end)
		return line_refuse(line, start, "this quote is not closed");
	if (end == start)
		return line_refuse(line, start, "expected a number or a string");
	strscpy(text, start + quoted, end - start - quoted + 1);
	filter->texts_len += strlen(text) + 1;
	line->at = end + quoted;

	test->text = text;
	test->negative = *text == '-';
	test->is_number = !quoted && !kstrtoull(text + test->negative, 0, &test->magnitude);
	if (!test->is_number && test->op >= FILTER_LE && test->op <= FILTER_BITS)
		return line_refuse(line, start, "expected a whole number of up to 64 bits, with no unit");
	return 0;
}

static int parse_test(struct line *line, struct filter *filter, struct exits *exits)
{
	struct filter_test *test = &filter->tests[filter->nr_tests];

	if (filter->nr_tests == FILTER_MAX_TESTS)
		return line_refuse(line, line->at, "a filter has at most %d comparisons",
				   FILTER_MAX_TESTS);
	exits->on[false] = BIT(2 * filter->nr_tests);
	exits->on[true] = BIT(2 * filter->nr_tests + 1);
	filter->nr_tests++;
	return marker_field_name_parse(line, &test->field) ?: parse_operator(line, &test->op) ?:
	       parse_value(line, filter, test);
}

static void lead_to(struct filter *filter, unsigned long results, int next)
{
	int bit;

	for_each_set_bit(bit, &results, 2 * FILTER_MAX_TESTS)
		filter->tests[bit / 2].next[bit % 2] = next;
}

static int parse_chain(struct line *line, struct filter *filter, struct exits *exits,
		       bool is_and, int depth);

static int parse_factor(struct line *line, struct filter *filter, struct exits *exits, int depth)
{
	bool negate = false;
	int err;

	while (accept(line, "!"))
		negate = !negate;
	if (!accept(line, "(")) {
		err = parse_test(line, filter, exits);
	} else if (depth == MAX_DEPTH) {
		err = line_refuse(line, line->at - 1, "parentheses nest at most %d deep", MAX_DEPTH);
	} else {
		err = parse_chain(line, filter, exits, false, depth + 1);
		if (!err && !accept(line, ")"))
			err = line_refuse(line, line->at, "expected &&, || or )");
	}
	if (negate)
		swap(exits->on[false], exits->on[true]);
	return err;
}

/* Factors joined by &&, which goes on when true; or those joined by ||, when false. */
static int parse_chain(struct line *line, struct filter *filter, struct exits *exits,
		       bool is_and, int depth)
{
	*exits = (struct exits){};
	do {
		struct exits last = {};
		int err;

		lead_to(filter, exits->on[is_and], filter->nr_tests);
		err = is_and ? parse_factor(line, filter, &last, depth) :
			       parse_chain(line, filter, &last, true, depth);
		if (err)
			return err;
		exits->on[is_and] = last.on[is_and];
		exits->on[!is_and] |= last.on[!is_and];
	} while (accept(line, is_and ? "&&" : "||"));
	return 0;
}

/* Parse the rest of @line into @filter, which is zeroed. */
int marker_filter_parse(struct line *line, struct filter *filter)
{
	struct exits exits;
	int err = parse_chain(line, filter, &exits, false, 0);

	if (err)
		return err;
	if (*line->at)
		return line_refuse(line, line->at, "expected &&, || or the end");
	lead_to(filter, exits.on[false], FILTER_REJECT);
	lead_to(filter, exits.on[true], FILTER_ACCEPT);
	return 0;
}
