/* SPDX-License-Identifier: GPL-2.0 */
/* Arguments that are bytes, which are shown as a hex dump. */
#ifndef KMARK_SLOW_BYTE_FIELDS_H
#define KMARK_SLOW_BYTE_FIELDS_H

#include "proc/record.h"
#include "util/map.h"

/* Which fields are bytes, as records do not say. It outlasts modules. All zeroes is a new one. */
struct byte_fields {
	struct map by_name;
};

/* Looks at the markers that exist now, unless @name is known. */
void byte_fields_learn(struct byte_fields *fields, const char *name);
void byte_fields_clear(struct byte_fields *fields);
/* @arg is an argument of the marker @name. Returns false, having printed nothing, for another type. */
bool byte_fields_dump(const struct byte_fields *fields, const char *name, const struct field *arg,
		      FILE *out, int indent);

#endif
