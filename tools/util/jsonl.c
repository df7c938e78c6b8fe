// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "jsonl.h"
#include "text.h"
#include "units.h"

struct json_object *jsonl_object(void)
{
	return must(json_object_new_object());
}

struct json_object *jsonl_array(void)
{
	return must(json_object_new_array_ext(4));
}

struct json_object *jsonl_text(const char *text)
{
	char *valid __autofree = text ? text_utf8(text) : NULL;

	return valid ? must(json_object_new_string(valid)) : NULL;
}

struct json_object *jsonl_integer(s128 value)
{
	char *digits __autofree = NULL;

	if (value >= INT64_MIN && value <= INT64_MAX)
		return must(json_object_new_int64(value));
	if (value > 0 && value <= UINT64_MAX)
		return must(json_object_new_uint64(value));
	digits = xasprintf("%s.0", format_integer(value).text);
	return must(json_object_new_double_s(value, digits));
}

struct json_object *jsonl_real(double value)
{
	char *digits __autofree = xasprintf("%.6g", value);

	return isfinite(value) ? must(json_object_new_double_s(value, digits)) : NULL;
}

struct json_object *jsonl_set(struct json_object *object, const char *key,
			      struct json_object *value)
{
	if (json_object_object_add(object, key, value))
		die("out of memory");
	return value;
}

struct json_object *jsonl_push(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, value))
		die("out of memory");
	return value;
}

void jsonl_set_text(struct json_object *object, const char *key, const char *text)
{
	jsonl_set(object, key, jsonl_text(text));
}

void jsonl_set_integer(struct json_object *object, const char *key, s128 value)
{
	jsonl_set(object, key, jsonl_integer(value));
}

void jsonl_set_bool(struct json_object *object, const char *key, bool value)
{
	jsonl_set(object, key, must(json_object_new_boolean(value)));
}

void jsonl_print(struct json_object *object, FILE *out)
{
	const char *line = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);

	if (!line)
		die("out of memory");
	fprintf(out, "%s\n", line);
	json_object_put(object);
}
