// SPDX-License-Identifier: GPL-2.0
/* Filters: random expressions against a plain evaluator, and where refusals point. */
#include <linux/seq_buf.h>

#include "core_unit.h"

#include "../../kernel/copy.c"
#include "../../kernel/format.c"
#include "../../kernel/probes/filter.c"
#include "../../kernel/probes/line.c"
#include "../../kernel/probes/query.c"

static struct marker_field fields[MARKER_MAX_ARGS];
static struct marker_point point;
static struct line_error error;
static struct line line;
static struct filter filter;
static struct bound_test bound[FILTER_MAX_TESTS];
static u64 raw[5], args[MARKER_ARGS_SIZE_MAX / sizeof(u64)];

static int compile(const char *text)
{
	const struct marker_hook hook = { .point = &point };
	struct known_fields known = {};
	int err;

	marker_format_parse(&point.format, "tiny %hhd int %d long %ld size %zu name %s", fields);
	memset(&filter, 0, sizeof(filter));
	memset(bound, 0, sizeof(bound));
	strscpy(line.text, text);
	line.at = line.text;
	line.error = &error;
	err = marker_filter_parse(&line, &filter);
	if (err)
		return err;
	marker_fields_learn(&known, &hook);
	marker_filter_bind(bound, &filter, &hook);
	return marker_filter_check(&filter, &known, &error);
}

static bool accepts(void)
{
	const struct sample sample = { .args = args };

	marker_capture(&point.format, args, raw);
	return filter_accepts(bound, &sample, false);
}

static const u64 edges[] = { 0, 1, 2, 127, 128, 255, S32_MAX, BIT(31), U32_MAX, S64_MAX, BIT(63), U64_MAX };
static const char *const words[] = { "", "sda", "sda1", "a b" };

static const char *gap(void)
{
	return random_below(2) ? " " : "";
}

/* These write a random expression, and return its value for raw[] by C's own rules. */
static bool write_number_test(struct seq_buf *out)
{
	static const char *const names[] = { "tiny", "int", "long", "size" };
	static const char *const operators[] = { "==", "!=", "<", "<=", ">", ">=", "&" };
	const __int128 values[] = { (s8)raw[0], (s32)raw[1], (s64)raw[2], raw[3] };
	int field = random_below(4), op = random_below(7), negative = random_below(2);
	u64 magnitude = random_of(edges);
	__int128 a = values[field], b = negative ? -(__int128)magnitude : magnitude;
	const bool results[] = { a == b, a != b, a < b, a <= b, a > b, a >= b, (u64)(a & b) };

	seq_buf_printf(out, "%s%s%s%s%s", names[field], gap(), operators[op], gap(), negative ? "-" : "");
	seq_buf_printf(out, random_below(2) ? "%llu" : "0x%llx", magnitude);
	return results[op];
}

static bool write_text_test(struct seq_buf *out)
{
	const char *word = random_of(words), *name = (const char *)raw[4];
	int op = random_below(4);

	if (op == 3) {
		seq_buf_puts(out, "absent != 1");
		return false;
	}
	seq_buf_printf(out, op == 2 ? "name ~ '%s*'" : op ? "name != \"%s\"" : "name==\"%s\"", word);
	return op == 2 ? strstarts(name, word) : !!strcmp(name, word) == op;
}

static bool write_expression(struct seq_buf *out, int depth);

static bool write_factor(struct seq_buf *out, int depth)
{
	bool value;

	if (!random_below(4)) {
		seq_buf_puts(out, "!");
		return !write_factor(out, depth);
	}
	if (!depth || random_below(3))
		return random_below(4) ? write_number_test(out) : write_text_test(out);
	seq_buf_puts(out, "(");
	value = write_expression(out, depth - 1);
	seq_buf_puts(out, ")");
	return value;
}

static bool write_expression(struct seq_buf *out, int depth)
{
	bool any = false, all = write_factor(out, depth);

	for (int more = random_below(3); more > 0; more--) {
		bool is_or = random_below(2);

		seq_buf_printf(out, "%s%s%s", gap(), is_or ? "||" : "&&", gap());
		any |= is_or && all;
		all = write_factor(out, depth) && (is_or || all);
	}
	return any || all;
}

static void random_expressions(struct kunit *test)
{
	char *text = unit_alloc(test, LINE_MAX_LEN + 1);
	int accepted = 0;

	for (int round = 0; round < 3000; round++) {
		struct seq_buf out;
		bool expected;

		for (int i = 0; i < 4; i++)
			raw[i] = random_of(edges) * (random_below(2) ? 1 : -1);
		raw[4] = (u64)random_of(words);
		seq_buf_init(&out, text, LINE_MAX_LEN + 1);
		expected = write_expression(&out, 2);
		if (compile(seq_buf_str(&out)))
			KUNIT_ASSERT_NOT_NULL_MSG(test, strstr(error.text, "'absent'"), "%s: %s", text,
						  error.text);
		KUNIT_ASSERT_EQ_MSG(test, accepts(), expected, "%s on %llx %llx %llx %llx '%s'", text,
				    raw[0], raw[1], raw[2], raw[3], (char *)raw[4]);
		accepted += expected;
	}
	KUNIT_EXPECT_TRUE(test, accepted > 1000 && accepted < 2000);
}

static void refusals_point_at_the_cause(struct kunit *test)
{
	static const struct {
		const char *text;
		int column;
		const char *cause;
	} cases[] = {
		{ "", 0, "name of a field" },
		{ "int = 1", 4, "expected one of" },
		{ "int && long", 4, "expected one of" },
		{ "int ==", 6, "a number or a string" },
		{ "int > 5ms", 6, "no unit" },
		{ "int > 18446744073709551616", 6, "64 bits" },
		{ "name == \"sda", 8, "not closed" },
		{ "(int == 1", 9, "or )" },
		{ "int == 1)", 8, "or the end" },
		{ "int == 1 ||", 11, "name of a field" },
		{ "name > 1", 0, "is text" },
		{ "int == sda", 0, "is a number" },
		{ "int == 1 && sise > 1", 12, "'sise'; there are: tiny int long size name pid" },
		{ "(((((((((((((((((int == 1)))))))))))))))))", 16, "16 deep" },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		KUNIT_EXPECT_EQ_MSG(test, compile(cases[i].text), -EINVAL, "%s", cases[i].text);
		KUNIT_EXPECT_TRUE_MSG(test, error.column == cases[i].column &&
				      strstr(error.text, cases[i].cause), "%s: %d: %s", cases[i].text,
				      error.column, error.text);
	}
}

static void up_to_32_comparisons(struct kunit *test)
{
	char *text = unit_alloc(test, LINE_MAX_LEN + 1);
	int len = 0;

	for (int i = 0; i < FILTER_MAX_TESTS; i++)
		len += sprintf(text + len, "%sint == %d", i ? "||" : "", i);
	KUNIT_ASSERT_EQ(test, compile(text), 0);
	for (raw[1] = 0; raw[1] <= FILTER_MAX_TESTS; raw[1]++)
		KUNIT_EXPECT_EQ(test, accepts(), raw[1] < FILTER_MAX_TESTS);
	strlcat(text, "||int == 0", LINE_MAX_LEN + 1);
	KUNIT_EXPECT_EQ(test, compile(text), -EINVAL);
}

static void garbage_is_refused_within_the_line(struct kunit *test)
{
	static const char *const pieces[] = {
		"int", "name", "==", "<", "&", "&&", "||", "!", "~", "(", ")", "\"", "'", "-", "1", " ", "\xff",
	};

	for (int round = 0; round < 3000; round++) {
		char text[64] = "";

		for (int i = random_below(12); i > 0; i--)
			strlcat(text, random_of(pieces), sizeof(text));
		if (compile(text))
			KUNIT_ASSERT_LE_MSG(test, error.column, strlen(text), "%s", text);
		else
			accepts();
	}
}

unit_suite(KUNIT_CASE(random_expressions), KUNIT_CASE(refusals_point_at_the_cause),
	   KUNIT_CASE(up_to_32_comparisons), KUNIT_CASE(garbage_is_refused_within_the_line));
