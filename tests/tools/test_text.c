// SPDX-License-Identifier: GPL-2.0
#include "proc/catalog.h"
#include "proc/record.h"
#include "unit.h"
#include "util/jsonl.h"
#include "util/text.h"
#include "util/units.h"

static void random_text(char *text, size_t size)
{
	size_t len = random_below(size);

	for (size_t i = 0; i < len; i++)
		text[i] = random_below(4) ? 1 + random_below(255) : (u64)"\"\\ =x"[random_below(5)];
	text[len] = '\0';
}

static void check_safe(const char *text, const char *expected)
{
	char *safe __autofree = text_safe(text);

	CHECK_TEXT(safe, expected);
}

TEST(terminals_get_one_inert_line)
{
	check_safe("a\nb\033[2J\\", "a\\x0ab\\x1b[2J\\\\");
	check_safe("caf\xc3\xa9 \xff\xc3", "caf\xc3\xa9 \\xff\\xc3");
	check_safe("\xc2\x9b", "\\xc2\\x9b");
	check_safe("\xe2\x80\xae\xe2\x80\xac", "\\xe2\\x80\\xae\\xe2\\x80\\xac");
	check_safe("\xed\xa0\x80\xf4\x90\x80\x80", "\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80");
	CHECK(text_width("\xe6\x97\xa5x") == 3);
}

TEST(any_text_makes_strict_json)
{
	struct json_tokener *tokener = json_tokener_new();

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	for (int round = 0; round < 5000; round++) {
		struct json_object *written, *read;
		const char *json;
		char text[24];

		random_text(text, sizeof(text));
		written = jsonl_text(text);
		json = json_object_to_json_string(written);
		read = json_tokener_parse_ex(tokener, json, strlen(json) + 1);
		CHECK(!strchr(json, '\n') && json_object_equal(read, written));
		json_object_put(written);
		json_object_put(read);
	}
	json_tokener_free(tokener);
}

static void set_random_value(struct json_object *const *objects, const char *key)
{
	s128 number = (s128)random_magnitude(64) * ((int)random_below(5) - 1);
	int type = random_below(5);
	char text[24];

	random_text(text, sizeof(text));
	for (; *objects; objects++) {
		if (type == 0)
			jsonl_set_bool(*objects, key, number & 1);
		else if (type == 1)
			jsonl_set_integer(*objects, key, number);
		else if (type == 2)
			jsonl_set_text(*objects, key, number ? format_integer(number).text : NULL);
		else
			jsonl_set_text(*objects, key, text);
	}
}

TEST(an_object_that_is_filled_again_equals_a_new_one)
{
	struct json_object *reused = jsonl_object();

	for (int round = 0; round < 5000; round++) {
		struct json_object *fresh = jsonl_object();

		set_random_value((struct json_object *[]){ reused, fresh, NULL }, "a");
		CHECK_TEXT(jsonl_string(reused), jsonl_string(fresh));
		json_object_put(fresh);
	}
	json_object_put(reused);
}

TEST(a_prefix_is_the_kernels)
{
	char *usual __autofree = name_prefix("ds_read_all");
	char *hidden __autofree = name_prefix("_ds_read");

	CHECK_TEXT(usual, "ds");
	CHECK_TEXT(hidden, "_ds");
}

TEST(records_give_back_any_text_and_survive_any_line)
{
	for (int round = 0; round < 5000; round++) {
		char *line __autofree = xstrdup("open text=\"");
		struct record *record, *copy;
		char text[24];

		random_text(text, sizeof(text));
		for (const unsigned char *c = (unsigned char *)text; *c; c++)
			append(&line, *c < ' ' || *c > '~' || strchr("\"\\", *c) ? "\\x%02x" : "%c", *c);
		append(&line, "\" unknown sum=-36893488147419103232\n");
		record = record_parse(line);
		copy = record_copy(record);
		explicit_bzero(record, record->size);
		CHECK(record_is(copy, "open") && copy->nr_fields == 2);
		CHECK_TEXT(record_find(copy, "text"), text);
		CHECK(record_integer(copy, "sum") == -((s128)1 << 65));
		free(record);
		free(copy);
		free(record_parse(text));
	}
}

TEST(quoted_digits_stay_text_and_big_numbers_keep_their_digits)
{
	struct record *record __autofree =
		record_parse("open arg.a=\"7\" arg.b=-7 arg.c=18446744073709551615 pid=1");
	struct json_object *args = record_json(record, "arg.");

	jsonl_set_integer(args, "d", (s128)1 << 65);
	CHECK_TEXT(json_object_to_json_string_ext(args, 0),
		   "{\"a\":\"7\",\"b\":-7,\"c\":18446744073709551615,\"d\":36893488147419103232.0}");
	json_object_put(args);
}

TEST(typing_slips_are_near)
{
	CHECK(text_distance("ds_raed", "ds_read") == 1);
	CHECK(text_distance("DS_READ", "ds_read") == 0);
	CHECK(text_distance("kitten", "sitting") == 3);
	CHECK(text_distance("", "abc") == 3);
}

TEST(durations_are_read_as_people_type_them)
{
	static const char *const five_ms[] = {
		"5ms", "5 ms", "0.005s", ".005 sec", "5000us", "5000\u00b5s", " 5MS\r\n", "5e6ns",
		"4ms 1000us",
	};
	static const char *const bad[] = {
		"", "ms", "5", "-5ms", "5 parsecs", "1,5s", "1.2.3s", "nan", "inf s", "1e30s", "1m30",
	};
	u64 ns;

	for (size_t i = 0; i < ARRAY_SIZE(five_ms); i++)
		CHECK(!parse_duration(five_ms[i], 0, &ns) && ns == 5 * NSEC_PER_MSEC);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK(parse_duration(bad[i], 0, &ns));
	CHECK(!parse_duration("1.5", NSEC_PER_SEC, &ns) && ns == 1500 * NSEC_PER_MSEC);
	CHECK(!parse_duration("0", 0, &ns) && !ns);
}

TEST(durations_are_printed_to_three_digits)
{
	CHECK_TEXT(format_ns(0).text, "0 ns");
	CHECK_TEXT(format_ns(1030).text, "1.03 us");
	CHECK_TEXT(format_ns(999500).text, "1.00 ms");
	CHECK_TEXT(format_ns(86400 * NSEC_PER_SEC).text, "86400 s");
	CHECK_TEXT(format_seconds(1023).text, "0.000001023");
	for (int round = 0; round < 5000; round++) {
		u64 ns = random_magnitude(62), read;

		CHECK(!parse_duration(format_ns(ns).text, 0, &read));
		CHECK((read > ns ? read - ns : ns - read) <= ns / 200);
	}
}
