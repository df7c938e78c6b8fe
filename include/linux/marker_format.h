/* SPDX-License-Identifier: GPL-2.0 */
/* A marker's format as fields, and how a probe reads them from its arguments. */
#ifndef _LINUX_MARKER_FORMAT_H
#define _LINUX_MARKER_FORMAT_H

#include <linux/bitops.h>
#include <linux/marker.h>

#define MARKER_NAME_MAX		63
#define MARKER_PATTERN_MAX	127
#define MARKER_LABEL_MAX	31
#define MARKER_TEXT_MAX		255	/* of one string */
#define MARKER_COPIES_MAX	1024	/* of all that one firing copies */
#define MARKER_ARGS_SIZE_MAX	(MARKER_MAX_ARGS * sizeof(u64) + MARKER_COPIES_MAX)

/**
 * enum marker_type - what a field holds
 * @MARKER_SIGNED: an integer; read it with marker_number()
 * @MARKER_UNSIGNED: likewise
 * @MARKER_POINTER: a plain %p; likewise, but hash it before showing it
 * @MARKER_TEXT: %s, or what printk makes of a %p extension; read it with marker_data()
 * @MARKER_BYTES: %*ph; read it with marker_data() and marker_copy_of()
 */
enum marker_type {
	MARKER_SIGNED = 1,
	MARKER_UNSIGNED,
	MARKER_POINTER,
	MARKER_TEXT,
	MARKER_BYTES,
};

/**
 * struct marker_field - one conversion of a format
 * @name: its label, or argN; distinct within the format
 * @type: an enum marker_type
 * @size: of an integer or pointer, in bytes
 * @arg: the index of its argument; those of a ``*`` come before it
 * @spec: the offset of its ``%`` in the format's text
 * @spec_len: the length of the conversion there
 * @conversion: the conversion's letter
 * @extension: what follows a %p
 * @width: a number, MARKER_ABSENT or MARKER_STAR
 * @precision: likewise
 */
struct marker_field {
	char name[MARKER_LABEL_MAX + 1];
	u8 type;
	u8 size;
	u8 arg;
	u8 spec_len;
	u16 spec;
	s16 width;
	s16 precision;
	char conversion;
	char extension[9];
};

#define MARKER_ABSENT	(-1)
#define MARKER_STAR	(-2)

/**
 * struct marker_format - a parsed format
 * @text: as written, less a leading cookie and a trailing newline
 * @signature: equal for formats with the same argument types
 * @nr_args: the number of arguments
 * @nr_fields: the number of conversions
 * @copied: a bit for each argument that is text or bytes
 * @fields: the conversions
 */
struct marker_format {
	const char *text;
	u64 signature;
	u8 nr_args;
	u8 nr_fields;
	u8 copied;
	struct marker_field *fields;
};

#define marker_for_each_field(field, format) \
	for (field = (format)->fields; field < (format)->fields + (format)->nr_fields; field++)

/**
 * marker_field_is_copied - whether a field is text or bytes
 * @field: the field
 *
 * Return: true if marker_data() reads it, and false if marker_number() does.
 */
static inline bool marker_field_is_copied(const struct marker_field *field)
{
	return field->type == MARKER_TEXT || field->type == MARKER_BYTES;
}

/**
 * marker_number - read an integer or pointer field
 * @field: the field
 * @args: arguments in its format
 *
 * Return: the value, extended to 64 bits as its type asks.
 */
static inline u64 marker_number(const struct marker_field *field, const u64 *args)
{
	unsigned int unused = 64 - 8 * field->size;
	u64 top = args[field->arg] << unused;

	return field->type == MARKER_SIGNED ? (s64)top >> unused : top >> unused;
}

/**
 * struct marker_copy - what stands in args for a text or bytes field
 * @offset: of the copy, from the first argument; so args can be moved as a block
 * @len: of the copy, not counting the NUL that follows it
 * @truncated: there was more; text then ends in three dots
 * @unreadable: memory after @len could not be read; text then ends in (efault)
 */
struct marker_copy {
	u16 offset;
	u16 len;
	bool truncated;
	bool unreadable;
} __aligned(8);

/**
 * marker_copy_of - describe a text or bytes field
 * @field: the field
 * @args: arguments in its format
 *
 * Return: its length, and what is missing from it.
 */
static inline const struct marker_copy *marker_copy_of(const struct marker_field *field,
						       const u64 *args)
{
	return (const struct marker_copy *)&args[field->arg];
}

/**
 * marker_data - read a text or bytes field
 * @field: the field
 * @args: arguments in its format
 *
 * Return: the copy made when the marker fired. It is always safe to read.
 */
static inline const char *marker_data(const struct marker_field *field, const u64 *args)
{
	return (const char *)args + marker_copy_of(field, args)->offset;
}

/**
 * marker_args_size - measure arguments
 * @format: their format
 * @args: as a callback got them
 *
 * Return: their size with their copies, which is at most MARKER_ARGS_SIZE_MAX.
 */
static inline size_t marker_args_size(const struct marker_format *format, const u64 *args)
{
	const struct marker_copy *last;

	if (likely(!format->copied))
		return format->nr_args * sizeof(u64);
	last = (const struct marker_copy *)&args[__fls(format->copied)];
	return last->offset + last->len + 1;
}

const struct marker_field *marker_find_field(const struct marker_format *format, const char *name);
size_t marker_args_copy(const struct marker_format *format, u64 *to, size_t room, const u64 *args);
int marker_field_snprint(char *buf, size_t size, const struct marker_field *field, const u64 *args);

#endif /* _LINUX_MARKER_FORMAT_H */
