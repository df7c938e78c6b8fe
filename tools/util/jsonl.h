/* SPDX-License-Identifier: GPL-2.0 */
/* Output with one JSON object to a line. */
#ifndef KMARK_UTIL_JSONL_H
#define KMARK_UTIL_JSONL_H

#include <json-c/json.h>
#include <stdio.h>

#include "util.h"

struct json_object *jsonl_object(void);
struct json_object *jsonl_array(void);
/* Always valid UTF-8: see text_utf8(). NULL gives null. */
struct json_object *jsonl_text(const char *text);
/* Keeps every digit. Beyond 64 bits it ends in ".0", so that no reader saturates. */
struct json_object *jsonl_integer(s128 value);
/* Six significant digits. */
struct json_object *jsonl_real(double value);

/* These two take @value over, and return it. */
struct json_object *jsonl_set(struct json_object *object, const char *key,
			      struct json_object *value);
struct json_object *jsonl_push(struct json_object *array, struct json_object *value);

/* These three may change the old value in place, which makes an object cheap to fill again. */
void jsonl_set_text(struct json_object *object, const char *key, const char *text);
void jsonl_set_integer(struct json_object *object, const char *key, s128 value);
void jsonl_set_bool(struct json_object *object, const char *key, bool value);
/* The object under @key, which is added if there is none. */
struct json_object *jsonl_member(struct json_object *object, const char *key);
/* Sets each of @other's keys in @object. The two then share those values. */
void jsonl_merge(struct json_object *object, struct json_object *other);

/* @value as JSON. The text is its own, and lasts until the next call for it. */
const char *jsonl_string(struct json_object *value);
/* Prints @object as a line. */
void jsonl_show(struct json_object *object, FILE *out);
/* The same, and frees it. */
void jsonl_print(struct json_object *object, FILE *out);

#endif
