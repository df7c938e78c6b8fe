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
	char *valid __autofree = !text || text_is_plain(text) ? NULL : text_utf8(text);

	return text ? must(json_object_new_string(valid ?: text)) : NULL;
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

/* To change a value is far cheaper than to replace it. */
static struct json_object *old_value(struct json_object *object, const char *key, enum json_type type)
{
	struct json_object *old = json_object_object_get(object, key);

	return json_object_is_type(old, type) ? old : NULL;
}

void jsonl_set_text(struct json_object *object, const char *key, const char *text)
{
	struct json_object *old = old_value(object, key, json_type_string);

	/* json-c 0.16 loses the buffer of a string that is made empty. */
	if (!old || !text || !*text || !text_is_plain(text) || !json_object_set_string(old, text))
		jsonl_set(object, key, jsonl_text(text));
}

void jsonl_set_integer(struct json_object *object, const char *key, s128 value)
{
	struct json_object *old = old_value(object, key, json_type_int);

	if (!old || value != (int64_t)value || !json_object_set_int64(old, value))
		jsonl_set(object, key, jsonl_integer(value));
}

void jsonl_set_bool(struct json_object *object, const char *key, bool value)
{
	if (!json_object_set_boolean(json_object_object_get(object, key), value))
		jsonl_set(object, key, must(json_object_new_boolean(value)));
}

struct json_object *jsonl_member(struct json_object *object, const char *key)
{
	return old_value(object, key, json_type_object) ?: jsonl_set(object, key, jsonl_object());
}

void jsonl_merge(struct json_object *object, struct json_object *other)
{
	json_object_object_foreach(other, key, value)
		jsonl_set(object, key, json_object_get(value));
}

const char *jsonl_string(struct json_object *value)
{
	return must((char *)json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}

void jsonl_show(struct json_object *object, FILE *out)
{
	fputs(jsonl_string(object), out);
	fputc('\n', out);
}

void jsonl_print(struct json_object *object, FILE *out)
{
	jsonl_show(object, out);
	json_object_put(object);
}
