// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "record.h"
#include "util/jsonl.h"
#include "util/units.h"

#define SEPARATORS "\n "

/* Decodes in place, from after the opening quote. Returns what follows the closing one. */
static char *unquote(char *text)
{
	char *out, *rest;

	text += strcspn(text, "\"\\");
	out = text;
	while (*text && *text != '"') {
		unsigned long byte = 0;

		if (text[0] == '\\' && text[1] == 'x' && isxdigit((unsigned char)text[2]) &&
		    isxdigit((unsigned char)text[3]))
			byte = strtoul((char[]){ text[2], text[3], '\0' }, NULL, 16);
		/* \x00 stays as it is written, since it would end the string. */
		*out++ = byte ? (char)byte : *text;
		text += byte ? strlen("\\xHH") : 1;
	}
	rest = *text ? text + 1 : text;
	*out = '\0';
	return rest;
}

/* Ends the word at @text at one of @delimiters, and returns what follows. */
static char *cut(char *text, const char *delimiters)
{
	text += strcspn(text, delimiters);
	if (*text)
		*text++ = '\0';
	return text;
}

struct record *record_parse(const char *line)
{
	size_t most_fields = 0, len = strlen(line), size;
	struct record *record;
	char *text;

	for (const char *c = line; (c = strchr(c, '=')); c++)
		most_fields++;
	size = sizeof(*record) + most_fields * sizeof(struct field) + len + 1;
	record = must(malloc(size));
	*record = (struct record){ .size = size };
	text = memcpy(record->fields + most_fields, line, len + 1);
	record->type = text;
	text = cut(text, SEPARATORS);
	while (*text) {
		struct field *field = &record->fields[record->nr_fields];
		char *end = text + strcspn(text, "=" SEPARATORS);

		if (*end != '=') {
			text = cut(end, SEPARATORS);
			continue;
		}
		field->key = text;
		*end = '\0';
		text = end + 1;
		field->quoted = *text == '"';
		field->value = text + field->quoted;
		text = field->quoted ? unquote(text + 1) : cut(text, SEPARATORS);
		record->nr_fields++;
	}
	return record;
}

struct record *record_copy(const struct record *record)
{
	struct record *copy = xmemdup(record, record->size);
	const char *old_base = (const char *)record, *base = (const char *)copy;

	copy->type = base + (record->type - old_base);
	for (size_t i = 0; i < record->nr_fields; i++) {
		copy->fields[i].key = base + (record->fields[i].key - old_base);
		copy->fields[i].value = base + (record->fields[i].value - old_base);
	}
	return copy;
}

struct record *record_read(FILE *file)
{
	static size_t room;
	static char *line;

	if (getline(&line, &room, file) >= 0)
		return record_parse(line);
	if (!feof(file))
		die("cannot read from /proc/marker: %s", strerror(errno));
	return NULL;
}

bool record_is(const struct record *record, const char *type)
{
	return !strcmp(record->type, type);
}

const char *record_find(const struct record *record, const char *key)
{
	for (size_t i = 0; i < record->nr_fields; i++)
		if (*record->fields[i].key == *key && !strcmp(record->fields[i].key, key))
			return record->fields[i].value;
	return NULL;
}

const char *record_text(const struct record *record, const char *key)
{
	return record_find(record, key) ?: "";
}

s128 record_integer(const struct record *record, const char *key)
{
	const char *text = record_find(record, key);
	s128 value;

	return text && scan_integer(text, &value) ? value : 0;
}

struct json_object *record_json(const struct record *record, const char *prefix)
{
	struct json_object *object = jsonl_object();

	for (size_t i = 0; i < record->nr_fields; i++) {
		const struct field *field = &record->fields[i];
		const char *key = skip_prefix(field->key, prefix), *end;
		s128 value;

		if (!key)
			continue;
		end = field->quoted ? NULL : scan_integer(field->value, &value);
		jsonl_set(object, key,
			  end && !*end ? jsonl_integer(value) : jsonl_text(field->value));
	}
	return object;
}

char *record_pairs(const struct record *record, const char *prefix)
{
	char *pairs = xstrdup("");

	for (size_t i = 0; i < record->nr_fields; i++) {
		const struct field *field = &record->fields[i];
		const char *key = skip_prefix(field->key, prefix), *quote = field->quoted ? "\"" : "";

		if (key)
			append(&pairs, "%s%s=%s%s%s", *pairs ? " " : "", key, quote, field->value,
			       quote);
	}
	return pairs;
}
