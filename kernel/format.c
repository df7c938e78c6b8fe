// SPDX-License-Identifier: GPL-2.0
/* Turn a printk format into named, typed fields. */
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "format.h"

#define LABEL_SUFFIX_ROOM	2	/* for "_2" to "_9" */

/* Return: where the next conversion begins, or NULL. */
static const char *next_conversion(const char *text)
{
	while ((text = strchr(text, '%')) && text[1] == '%')
		text += 2;
	return text;
}

static s16 parse_count(const char **text)
{
	int count = 0;

	if (**text == '*') {
		++*text;
		return MARKER_STAR;
	}
	if (!isdigit(**text))
		return MARKER_ABSENT;
	for (; isdigit(**text); ++*text)
		count = min(count * 10 + (**text - '0'), (int)S16_MAX);
	return count;
}

static u8 parse_length(const char **text)
{
	char first = **text;

	if (!first || !strchr("hlLzt", first))
		return sizeof(int);
	if (*++*text == first && (first == 'h' || first == 'l')) {
		++*text;
		return first == 'h' ? sizeof(char) : sizeof(long long);
	}
	return first == 'h' ? sizeof(short) : sizeof(long);
}

static enum marker_type pointer_type(const char *extension)
{
	if (extension[0] == 'h' || str_has_prefix(extension, "uh"))
		return MARKER_BYTES;
	if (extension[0] == 'x')
		return MARKER_UNSIGNED;
	/* The extensions that copy.c can follow without faulting. */
	if ((extension[0] && strchr("SsBeRrbMmIiEUN4adDgtG", extension[0])) ||
	    str_has_prefix(extension, "us") || str_has_prefix(extension, "ks"))
		return MARKER_TEXT;
	return MARKER_POINTER;
}

/* Parse the conversion at @spec. Return: its end, or NULL if printk has no such thing. */
static const char *parse_conversion(struct marker_field *field, const char *spec)
{
	const char *text = spec + 1;
	size_t len;

	memset(field, 0, sizeof(*field));
	text += strspn(text, "-+ #0");
	field->width = parse_count(&text);
	field->precision = MARKER_ABSENT;
	if (*text == '.') {
		text++;
		field->precision = parse_count(&text);
		if (field->precision == MARKER_ABSENT)
			field->precision = 0;
	}
	field->size = parse_length(&text);
	field->conversion = *text++;

	switch (field->conversion) {
	case 'c':
		field->size = sizeof(char);
		fallthrough;
	case 'u':
	case 'o':
	case 'x':
	case 'X':
		field->type = MARKER_UNSIGNED;
		break;
	case 'd':
	case 'i':
		field->type = MARKER_SIGNED;
		break;
	case 's':
		field->type = MARKER_TEXT;
		field->size = sizeof(void *);
		break;
	case 'p':
		/* printk takes all the letters and digits that follow. */
		for (len = 0; isalnum(*text); text++)
			if (len < sizeof(field->extension) - 1)
				field->extension[len++] = *text;
		field->type = pointer_type(field->extension);
		field->size = sizeof(void *);
		break;
	default:
		return NULL;
	}
	if (text - spec > U8_MAX)
		return NULL;
	field->spec_len = text - spec;
	return text;
}

static bool is_word(char c)
{
	return isascii(c) && (isalnum(c) || c == '_');
}

/* Find the word that labels the conversion at @end, in the literal text from @start. */
static void find_label(char *label, const char *start, const char *end)
{
	const char *word;

	if (end - start >= 2 && end[-2] == '0' && tolower(end[-1]) == 'x' &&
	    (end - start == 2 || !is_word(end[-3])))
		end -= 2;
	if (end > start && strchr("\"'<[(", end[-1]))
		end--;
	while (end > start && end[-1] == ' ')
		end--;
	if (end > start && (end[-1] == '=' || end[-1] == ':'))
		end--;
	while (end > start && end[-1] == ' ')
		end--;
	for (word = end; word > start && is_word(word[-1]); word--)
		;
	if (word < end && !isdigit(*word))
		memcpy(label, word, min_t(size_t, end - word, MARKER_LABEL_MAX - LABEL_SUFFIX_ROOM));
}

/**
 * marker_find_field - look up a field by name
 * @format: where
 * @name: its label, or argN
 *
 * Return: the field, or NULL.
 */
const struct marker_field *marker_find_field(const struct marker_format *format, const char *name)
{
	const struct marker_field *field;

	marker_for_each_field(field, format)
		if (!strcmp(field->name, name))
			return field;
	return NULL;
}
EXPORT_SYMBOL_GPL(marker_find_field);

/* Name @field, which is about to be added to @format, from the literal text before it. */
static void name_field(const struct marker_format *format, struct marker_field *field,
		       const char *literal)
{
	char *suffix;
	int i;

	find_label(field->name, literal, format->text + field->spec);
	if (!field->name[0])
		snprintf(field->name, sizeof(field->name), "arg%d", format->nr_fields);
	suffix = field->name + strlen(field->name);
	for (i = 2; marker_find_field(format, field->name); i++) {
		suffix[0] = '_';
		suffix[1] = '0' + i;
	}
}

static void add_argument(struct marker_format *format, enum marker_type type, u8 size)
{
	format->signature = format->signature << 8 | type << 4 | size;
	if (type == MARKER_TEXT || type == MARKER_BYTES)
		format->copied |= BIT(format->nr_args);
	format->nr_args++;
}

/*
 * Fill @format, which goes on to use @text and @fields, an array of
 * MARKER_MAX_ARGS. Return: NULL, or what is wrong with @text.
 */
const char *marker_format_parse(struct marker_format *format, const char *text,
				struct marker_field *fields)
{
	const char *spec;

	*format = (struct marker_format){ .text = text, .fields = fields };
	if (strlen(text) > MARKER_FORMAT_MAX)
		return "the format is longer than " __stringify(MARKER_FORMAT_MAX) " characters";

	while ((spec = next_conversion(text))) {
		struct marker_field field;
		const char *end = parse_conversion(&field, spec);
		int stars = (field.width == MARKER_STAR) + (field.precision == MARKER_STAR);

		if (!end)
			return "the format has a conversion that printk lacks, such as %f or %n";
		if (format->nr_args + stars >= MARKER_MAX_ARGS)
			return "the format takes more than eight arguments";
		while (stars--)
			add_argument(format, MARKER_SIGNED, sizeof(int));
		field.arg = format->nr_args;
		field.spec = spec - format->text;
		add_argument(format, field.type, field.size);
		name_field(format, &field, text);
		fields[format->nr_fields++] = field;
		text = end;
	}
	return NULL;
}

/* Return: what follows the first conversion of @text, which is the cookie's. */
const char *marker_format_skip_cookie(const char *text)
{
	const char *spec = next_conversion(text);
	struct marker_field field;
	const char *end = spec ? parse_conversion(&field, spec) : NULL;

	return end ? end + strspn(end, " ,:;") : text;
}
