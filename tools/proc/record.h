/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of /proc/marker's files: a type, then key=value pairs. */
#ifndef KMARK_PROC_RECORD_H
#define KMARK_PROC_RECORD_H

#include <json-c/json_types.h>
#include <stdio.h>

#include "util/util.h"

/* What the keys of a marker's arguments begin with. */
#define RECORD_ARG "arg."

struct field {
	const char *key, *value;
	bool quoted;
};

struct record {
	const char *type;
	size_t size, nr_fields;
	struct field fields[];
};

/* Returns one allocation, for free(). */
struct record *record_parse(const char *line);
struct record *record_copy(const struct record *record);
/* Parses the next line. Returns NULL at the end, and dies if reading fails. */
struct record *record_read(FILE *file);

bool record_is(const struct record *record, const char *type);
/* An absent key gives NULL, "" and 0. */
const char *record_find(const struct record *record, const char *key);
const char *record_text(const struct record *record, const char *key);
s128 record_integer(const struct record *record, const char *key);

/* The fields whose keys start with @prefix, such as RECORD_ARG, as a JSON object. */
struct json_object *record_json(const struct record *record, const char *prefix);
/* The same as "fd=3 name="a b"". For the caller to free, and to make safe. */
char *record_pairs(const struct record *record, const char *prefix);

#endif
