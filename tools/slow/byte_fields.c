// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <sys/param.h>

#include "byte_fields.h"
#include "proc/catalog.h"

#define BYTES_A_ROW 16

void byte_fields_learn(struct byte_fields *fields, const char *name)
{
	const struct marker *marker;
	const struct record *site;
	struct catalog catalog;

	if (map_get(&fields->by_name, name))
		return;
	catalog_load(&catalog);
	list_for_each(marker, &catalog.markers.values) {
		char *types;

		if (map_get(&fields->by_name, marker->name))
			continue;
		types = xstrdup(",");
		list_for_each(site, &marker->sites)
			append(&types, "%s,", record_text(site, "fields"));
		map_add(&fields->by_name, marker->name, types);
	}
	catalog_clear(&catalog);
	if (!map_get(&fields->by_name, name))
		map_add(&fields->by_name, name, xstrdup(""));
}

void byte_fields_clear(struct byte_fields *fields)
{
	map_clear(&fields->by_name, free);
}

/* Returns what follows the bytes of "de ad be ef". */
static const char *scan_bytes(const char *text, unsigned char *bytes, size_t *count)
{
	for (*count = 0; isxdigit((unsigned char)text[0]) && isxdigit((unsigned char)text[1]);) {
		bytes[(*count)++] = strtoul((char[]){ text[0], text[1], '\0' }, NULL, 16);
		text += text[2] == ' ' ? 3 : 2;
	}
	return text;
}

static void print_row(const unsigned char *bytes, size_t offset, size_t count, FILE *out, int indent)
{
	fprintf(out, "%*s  %04zx ", indent, "", offset);
	for (size_t i = 0; i < BYTES_A_ROW; i++) {
		fputs(i == BYTES_A_ROW / 2 ? "  " : " ", out);
		if (i < count)
			fprintf(out, "%02x", bytes[i]);
		else
			fputs("  ", out);
	}
	fputs("  |", out);
	for (size_t i = 0; i < count; i++)
		fputc(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.', out);
	fputs("|\n", out);
}

bool byte_fields_dump(const struct byte_fields *fields, const char *name, const struct field *arg,
		      FILE *out, int indent)
{
	unsigned char *bytes __autofree = xzalloc(strlen(arg->value) + 1);
	const char *label = skip_prefix(arg->key, RECORD_ARG);
	const char *types = map_get(&fields->by_name, name) ?: "";

	char *type __autofree = xasprintf(",%s:bytes,", label);
	size_t count;
	const char *rest = scan_bytes(arg->value, bytes, &count);
	bool truncated = !strcmp(rest, "..."), unreadable = !strcmp(rest, "(efault)");

	if (!arg->quoted || !strstr(types, type) || (*rest && !truncated && !unreadable))
		return false;
	fprintf(out, "%*s%s: %zu byte%s%s%s\n", indent, "", label, count, plural(count),
		truncated ? ", and more that did not fit" : "",
		unreadable ? ", then unreadable memory (efault)" : "");
	for (size_t at = 0; at < count; at += BYTES_A_ROW)
		print_row(bytes + at, at, MIN(count - at, BYTES_A_ROW), out, indent);
	return true;
}
