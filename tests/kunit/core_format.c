// SPDX-License-Identifier: GPL-2.0
/* The format parser: labels, types, signatures and refusals. */
#include "core_unit.h"

#include "../../kernel/format.c"

static struct marker_field fields[MARKER_MAX_ARGS];

static struct marker_format parse(struct kunit *test, const char *text)
{
	struct marker_format format;

	KUNIT_ASSERT_NULL_MSG(test, marker_format_parse(&format, text, fields), "%s", text);
	return format;
}

static void labels(struct kunit *test)
{
	static const char *const cases[][2] = {
		{ "len %zu", "len" }, { "len=%zu", "len" }, { "len: %zu", "len" },
		{ "len=0x%zx", "len" }, { "len = %zu", "len" }, { "name \"%s\"", "name" },
		{ "fd %d, len %zu", "fd len" }, { "%d %s", "arg0 arg1" }, { "0x%x", "arg0" },
		{ "fd %d %d", "fd arg1" }, { "n %d n %d n %d", "n n_2 n_3" },
		{ "arg1 %d %d", "arg1 arg1_2" }, { "n_2 %d n %d n %d", "n_2 n n_3" },
		{ "100%% of %d", "of" }, { "4k %d", "arg0" }, { "\xc3\xa9 %d", "arg0" },
		{ "name %.*s n %d", "name n" }, { "no fields", "" },
		{ "abcdefghijklmnopqrstuvwxyz0123456789 %d abcdefghijklmnopqrstuvwxyz0123456789 %d",
		  "abcdefghijklmnopqrstuvwxyz012 abcdefghijklmnopqrstuvwxyz012_2" },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct marker_format format = parse(test, cases[i][0]);
		const struct marker_field *field;
		char names[128] = "";

		marker_for_each_field(field, &format) {
			strlcat(names, *names ? " " : "", sizeof(names));
			strlcat(names, field->name, sizeof(names));
		}
		KUNIT_EXPECT_STREQ_MSG(test, &names[0], cases[i][1], "%s", cases[i][0]);
	}
}

static void types(struct kunit *test)
{
	static const struct {
		const char *text;
		u8 type, size, arg;
	} cases[] = {
		{ "%hhd", MARKER_SIGNED, 1 }, { "%hi", MARKER_SIGNED, 2 }, { "%-5d", MARKER_SIGNED, 4 },
		{ "%ld", MARKER_SIGNED, 8 }, { "%zd", MARKER_SIGNED, 8 }, { "%td", MARKER_SIGNED, 8 },
		{ "%c", MARKER_UNSIGNED, 1 }, { "%#o", MARKER_UNSIGNED, 4 },
		{ "%016llX", MARKER_UNSIGNED, 8 }, { "%px", MARKER_UNSIGNED, 8 },
		{ "%*.*d", MARKER_SIGNED, 4, 2 }, { "%p", MARKER_POINTER, 8 }, { "%pK", MARKER_POINTER, 8 },
		{ "%pV", MARKER_POINTER, 8 }, { "%pOF", MARKER_POINTER, 8 }, { "%s", MARKER_TEXT, 8 },
		{ "%.*s", MARKER_TEXT, 8, 1 }, { "%pI4", MARKER_TEXT, 8 }, { "%pus", MARKER_TEXT, 8 },
		{ "%*ph", MARKER_BYTES, 8, 1 },
	};

	for (int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct marker_format format = parse(test, cases[i].text);

		KUNIT_EXPECT_TRUE_MSG(test, format.nr_fields == 1 && fields[0].type == cases[i].type &&
				      fields[0].size == cases[i].size && fields[0].arg == cases[i].arg &&
				      format.nr_args == cases[i].arg + 1, "%s", cases[i].text);
	}
}

static bool same_signature(struct kunit *test, const char *a, const char *b)
{
	return parse(test, a).signature == parse(test, b).signature;
}

static void formats_match_by_type(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, same_signature(test, "fd %d len %zu", "%i,%#llx"));
	KUNIT_EXPECT_TRUE(test, same_signature(test, "%pI4", "%s"));
	KUNIT_EXPECT_TRUE(test, same_signature(test, "done", MARK_NOARGS));
	KUNIT_EXPECT_FALSE(test, same_signature(test, "%d", "%u"));
	KUNIT_EXPECT_FALSE(test, same_signature(test, "%d", "%ld"));
	KUNIT_EXPECT_FALSE(test, same_signature(test, "%p", "%s"));
	KUNIT_EXPECT_FALSE(test, same_signature(test, "%d %s", "%s %d"));
	KUNIT_EXPECT_FALSE(test, same_signature(test, "%s%d%d%d%d%d%d%d", "%d%d%d%d%d%d%d%d"));
}

static void refusals(struct kunit *test)
{
	static const char *const cases[] = {
		"%f", "%n", "%jd", "%", "%ll", "%5", "%d%d%d%d%d%d%d%d%d", "%d%d%d%d%d%d%d%.*s",
	};
	char *text = unit_alloc(test, MARKER_FORMAT_MAX + 2);
	struct marker_format format;

	for (int i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_NOT_NULL_MSG(test, marker_format_parse(&format, cases[i], fields), "%s",
					  cases[i]);
	parse(test, memset(text, 'x', MARKER_FORMAT_MAX));
	text[MARKER_FORMAT_MAX] = 'x';
	KUNIT_EXPECT_NOT_NULL(test, marker_format_parse(&format, text, fields));
}

static void cookie_is_skipped(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, marker_format_skip_cookie("%p %d %zu"), "%d %zu");
	KUNIT_EXPECT_STREQ(test, marker_format_skip_cookie("cookie=%lu, ret %d"), "ret %d");
	KUNIT_EXPECT_STREQ(test, marker_format_skip_cookie("%p"), "");
}

/* Each text is allocated to size, so that KASAN sees a read past either end. */
static void any_text_gives_distinct_names(struct kunit *test)
{
	static const char *const pieces[] = {
		"%", "%d", "%s", "%p", "%%", "*", ".", "l", "h", "0x", "n", "n_2", "arg1", " ", "=", "\xff",
	};
	struct marker_format format;
	int accepted = 0;

	for (int round = 0; round < 3000; round++) {
		const struct marker_field *field;
		char text[64] = "", *exact;

		for (int i = random_below(15); i > 0; i--)
			strlcat(text, random_of(pieces), sizeof(text));
		exact = kstrdup(text, GFP_KERNEL | __GFP_NOFAIL);
		if (!marker_format_parse(&format, exact, fields)) {
			accepted++;
			marker_for_each_field(field, &format)
				KUNIT_EXPECT_TRUE_MSG(test, marker_find_field(&format, field->name) == field &&
						      field->arg < format.nr_args && text[field->spec] == '%',
						      "%s", text);
		}
		kfree(exact);
	}
	KUNIT_EXPECT_GT(test, accepted, 1000);
}

unit_suite(KUNIT_CASE(labels), KUNIT_CASE(types), KUNIT_CASE(formats_match_by_type),
	   KUNIT_CASE(refusals), KUNIT_CASE(cookie_is_skipped),
	   KUNIT_CASE(any_text_gives_distinct_names));
