// SPDX-License-Identifier: GPL-2.0
/*
 * Copy what a marker's arguments point to, when it fires: bounded, without
 * faulting, in any context. printk renders a %p extension, but from our copy.
 */
#include <linux/ctype.h>
#include <linux/dcache.h>
#include <linux/fs.h>
#include <linux/in6.h>
#include <linux/ioport.h>
#include <linux/rtc.h>
#include <linux/socket.h>
#include <linux/uaccess.h>
#include <linux/uuid.h>
#include <asm/word-at-a-time.h>

#include "compat.h"
#include "copy.h"

#define DOTS		"..."
#define EFAULT_TEXT	"(efault)"
#define MIN_ROOM	16	/* kept for each field that is yet to come */
#define STRING_CHUNK	32
#define POINTEE_MAX	128

/* A copy under construction. There is a byte for the NUL beyond @room. */
struct sink {
	char *buf;
	size_t room;
	size_t len;
	bool truncated;
	bool unreadable;
};

static bool read_memory(void *to, const void *from, size_t len, bool user)
{
	if (!user)
		return !copy_from_kernel_nofault(to, from, len);
	/* An interrupt or a kernel thread would read a bystander's memory. */
	return in_task() && current->mm &&
	       !copy_from_user_nofault(to, (__force const void __user *)from, len);
}

#define peek(to, from) read_memory(to, from, sizeof(*(to)), false)

/* Append @len bytes, or with @string those before a NUL. No read crosses a page. */
static void put_memory(struct sink *sink, const char *from, size_t len, bool user, bool string)
{
	while (len) {
		/* One byte too many shows whether a string that fills the room ends there. */
		size_t chunk = min3(len, sink->room - sink->len + string,
				    PAGE_SIZE - offset_in_page(from));
		size_t got;

		if (string)
			chunk = min_t(size_t, chunk, STRING_CHUNK);
		if (chunk && !read_memory(sink->buf + sink->len, from, chunk, user)) {
			sink->unreadable = true;
			return;
		}
		got = string ? strnlen(sink->buf + sink->len, chunk) : chunk;
		if (!chunk || sink->len + got > sink->room) {
			sink->len = sink->room;
			sink->truncated = true;
			return;
		}
		sink->len += got;
		if (got < chunk)
			return;
		from += chunk;
		len -= chunk;
	}
}

static __printf(2, 3) void put_printf(struct sink *sink, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	sink->len += vsnprintf(sink->buf + sink->len, sink->room - sink->len + 1, format, args);
	va_end(args);
	if (sink->len > sink->room) {
		sink->len = sink->room;
		sink->truncated = true;
	}
}

/* %pd and %pd2 to %pd4. */
static void put_dentry(struct sink *sink, const struct dentry *dentry, char levels)
{
	int depth = levels >= '2' && levels <= '4' ? levels - '0' : 1;
	const unsigned char *names[4];
	struct dentry *parent;
	int i;

	for (i = 0; i < depth; i++, dentry = parent) {
		if (!peek(&parent, &dentry->d_parent) || !peek(&names[i], &dentry->d_name.name)) {
			sink->unreadable = true;
			return;
		}
		if (parent == dentry) {
			if (i)
				names[i] = "";
			depth = i + 1;
		}
	}
	while (depth--) {
		put_memory(sink, names[depth], SIZE_MAX, false, true);
		if (depth)
			put_printf(sink, "/");
	}
}

static void put_file(struct sink *sink, const struct file *file, char levels)
{
	struct dentry *dentry;

	if (peek(&dentry, &file->f_path.dentry))
		put_dentry(sink, dentry, levels);
	else
		sink->unreadable = true;
}

static void put_block_device(struct sink *sink, const struct block_device *bdev)
{
	struct gendisk *disk;
	u8 partno;

	if (!peek(&disk, &bdev->bd_disk) || !peek(&partno, marker_partno_byte(bdev))) {
		sink->unreadable = true;
		return;
	}
	put_memory(sink, disk->disk_name, DISK_NAME_LEN, false, true);
	if (partno && sink->len)
		put_printf(sink, "%s%u", isdigit(sink->buf[sink->len - 1]) ? "p" : "", partno);
}

/* Return: the bytes that printk reads for @extension; 0 if it goes by the pointer's value. */
static size_t pointee_size(const char *extension, const void *pointer, int width)
{
	sa_family_t family = 0;

	switch (extension[0]) {
	case 'R':
	case 'r':
		return extension[1] == 'a' ? 2 * sizeof(u64) : sizeof(struct resource);
	case 'b':
		return BITS_TO_LONGS(max(width, 1)) * sizeof(long);
	case 'M':
	case 'm':
		return 6;
	case 'I':
	case 'i':
		if (extension[1] != 'S')
			return extension[1] == '6' ? sizeof(struct in6_addr) : sizeof(__be32);
		peek(&family, pointer);
		return family == AF_INET6 ? sizeof(struct sockaddr_in6) : 2 * sizeof(__be32);
	case 'E':
		return max(width, 1);
	case 'U':
		return UUID_SIZE;
	case '4':
		return sizeof(u32);
	case 't':
		if (extension[1] == 'R')
			return sizeof(struct rtc_time);
		return extension[1] == 'S' ? sizeof(struct timespec64) : sizeof(time64_t);
	case 'G':
		return extension[1] == 'g' ? sizeof(gfp_t) : sizeof(long);
	case 'N':
	case 'a':
		return sizeof(u64);
	default:
		return 0;
	}
}

static noinline_for_stack void put_rendered(struct sink *sink, const struct marker_field *field,
					    const void *pointer, int width)
{
	const char *extension = field->extension;
	size_t size = pointee_size(extension, pointer, width);
	u64 pointee[POINTEE_MAX / sizeof(u64)] = {};
	char format[sizeof("%*p") + sizeof(field->extension)];
	bool counted = extension[0] == 'b' || extension[0] == 'E';

	if (size > sizeof(pointee)) {
		size = sizeof(pointee);
		width = extension[0] == 'b' ? size * BITS_PER_BYTE : size;
		sink->truncated = true;
	}
	if (size && !read_memory(pointee, pointer, size, false)) {
		sink->unreadable = true;
		return;
	}
	if (width < 0)
		width = extension[0] == 'E';
	snprintf(format, sizeof(format), "%%*p%s", extension);
	put_printf(sink, format, counted ? width : 0, size ? pointee : pointer);
}

static void put_field(struct sink *sink, const struct marker_field *field, const u64 *args)
{
	const void *pointer = (const void *)args[field->arg];
	const char *extension = field->extension;
	int precision = field->precision, width = field->width;
	const u64 *star = &args[field->arg];
	bool user = extension[0] == 'u';

	if (precision == MARKER_STAR)
		precision = *--star;
	if (width == MARKER_STAR)
		width = max((int)*--star, 0);

	if (field->type == MARKER_BYTES)
		put_memory(sink, pointer, width < 0 ? 1 : width, user, false);
	else if (extension[0] && strchr("SsBe", extension[0]))
		put_rendered(sink, field, pointer, width);
	else if (!pointer)
		put_printf(sink, "(null)");
	else if (!extension[0] || extension[0] == 'k' || user)
		put_memory(sink, pointer, precision < 0 ? SIZE_MAX : precision, user, true);
	else if (extension[0] == 'd')
		put_dentry(sink, pointer, extension[1]);
	else if (extension[0] == 'D')
		put_file(sink, pointer, extension[1]);
	else if (extension[0] == 'g')
		put_block_device(sink, pointer);
	else
		put_rendered(sink, field, pointer, width);
}

/* Enter the copy in @args. Return: the bytes that it takes. */
static size_t close_sink(struct sink *sink, const struct marker_field *field, u64 *args)
{
	if (field->type == MARKER_TEXT && unlikely(sink->truncated || sink->unreadable)) {
		const char *mark = sink->truncated ? DOTS : EFAULT_TEXT;
		size_t len = strlen(mark);

		sink->len = min(sink->len, sink->room - len);
		memcpy(sink->buf + sink->len, mark, len);
		sink->len += len;
	}
	sink->buf[sink->len] = '\0';

	args[field->arg] = 0;
	*(struct marker_copy *)&args[field->arg] = (struct marker_copy){
		.offset = sink->buf - (char *)args,
		.len = sink->len,
		.truncated = sink->truncated,
		.unreadable = sink->unreadable,
	};
	/* A typed probe takes this argument for the length of the copy. */
	if (field->precision == MARKER_STAR ||
	    (field->type == MARKER_BYTES && field->width == MARKER_STAR))
		args[field->arg - 1] = sink->len;
	return sink->len + 1;
}

/* The usual case, a plain %s of up to 15 characters. Return: the bytes taken, or 0. */
static __always_inline size_t copy_short_string(const struct marker_field *field, u64 *to,
						size_t used)
{
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;
	const char *from = (const char *)to[field->arg];
	char *copy = (char *)to + used;
	unsigned long word, zeroes;
	size_t len;

	if (field->conversion != 's' || field->precision != MARKER_ABSENT ||
	    offset_in_page(from) > PAGE_SIZE - MIN_ROOM || copy_from_kernel_nofault(copy, from, MIN_ROOM))
		return 0;
	for (len = 0; len < MIN_ROOM; len += sizeof(word)) {
		__builtin_memcpy(&word, copy + len, sizeof(word));
		if (!has_zero(word, &zeroes, &constants))
			continue;
		len += find_zero(create_zero_mask(prep_zero_mask(word, zeroes, &constants)));
		to[field->arg] = 0;
		*(struct marker_copy *)&to[field->arg] = (struct marker_copy){ used, len };
		return len + 1;
	}
	return 0;
}

/* Copy one field into @to, from @used up to @end. Return: the bytes taken. */
static noinline size_t copy_field(const struct marker_field *field, u64 *to, size_t used, size_t end)
{
	struct sink sink = { .buf = (char *)to + used, .room = end - used - 1 };

	if (field->type == MARKER_TEXT)
		sink.room = min_t(size_t, sink.room, MARKER_TEXT_MAX);
	put_field(&sink, field, to);
	return close_sink(&sink, field, to);
}

/* @to holds the arguments as a site passed them. Add their copies, in at most @room bytes. */
notrace void marker_capture_in_place(const struct marker_format *format, u64 *to, size_t room)
{
	const struct marker_field *field = format->fields;
	size_t used = format->nr_args * sizeof(u64), end = used + room;
	unsigned int left;

	for (left = format->copied; left; left &= left - 1)
		end -= MIN_ROOM;
	for (left = format->copied; left; left &= left - 1, field++) {
		while (!marker_field_is_copied(field))
			field++;
		end += MIN_ROOM;
		used += copy_short_string(field, to, used) ?: copy_field(field, to, used, end);
	}
}

/* Fill @to, of MARKER_ARGS_SIZE_MAX bytes, from @args as a site passed them. */
void marker_capture(const struct marker_format *format, u64 *to, const u64 *args)
{
	int i;

	for (i = 0; i < format->nr_args; i++)
		to[i] = args[i];
	marker_capture_in_place(format, to, MARKER_COPIES_MAX);
}

/**
 * marker_args_copy - keep arguments beyond a callback
 * @format: their format
 * @to: where
 * @room: the bytes there; at least 15 for each argument
 * @args: as a callback got them
 *
 * If they do not fit, the longest text and bytes are truncated.
 *
 * Return: the bytes used.
 */
size_t marker_args_copy(const struct marker_format *format, u64 *to, size_t room, const u64 *args)
{
	size_t size = marker_args_size(format, args), used = format->nr_args * sizeof(u64);
	unsigned int fields_left = hweight8(format->copied);
	const struct marker_field *field;

	if (likely(size <= room)) {
		memcpy(to, args, size);
		return size;
	}
	memcpy(to, args, used);
	marker_for_each_field(field, format) {
		const struct marker_copy *copy = marker_copy_of(field, args);
		struct sink sink = { .buf = (char *)to + used };
		ssize_t left = room - used, later;

		if (!marker_field_is_copied(field))
			continue;
		/* An equal share, or more if the later fields leave more. */
		later = size - (copy->offset + copy->len + 1);
		sink.room = max_t(ssize_t, left / fields_left--, left - later) - 1;
		sink.len = min_t(size_t, copy->len, sink.room);
		memcpy(sink.buf, marker_data(field, args), sink.len);
		sink.truncated = sink.len < copy->len;
		used += close_sink(&sink, field, to);
		((struct marker_copy *)&to[field->arg])->truncated |= copy->truncated;
		((struct marker_copy *)&to[field->arg])->unreadable = copy->unreadable;
	}
	return used;
}
EXPORT_SYMBOL_GPL(marker_args_copy);

/**
 * marker_field_snprint - turn a field into text
 * @buf: where
 * @size: the room there
 * @field: the field
 * @args: arguments in its format
 *
 * Integers are decimal, pointers are hashed, and bytes are hexadecimal.
 *
 * Return: the length written.
 */
int marker_field_snprint(char *buf, size_t size, const struct marker_field *field, const u64 *args)
{
	const struct marker_copy *copy = marker_copy_of(field, args);
	const u8 *data;
	int len = 0, i;

	switch (field->type) {
	case MARKER_SIGNED:
		return scnprintf(buf, size, "%lld", (s64)marker_number(field, args));
	case MARKER_UNSIGNED:
		return scnprintf(buf, size, "%llu", marker_number(field, args));
	case MARKER_POINTER:
		return scnprintf(buf, size, "%p", (void *)marker_number(field, args));
	case MARKER_TEXT:
		return scnprintf(buf, size, "%s", marker_data(field, args));
	}
	data = marker_data(field, args);
	for (i = 0; i < copy->len; i++)
		len += scnprintf(buf + len, size - len, "%s%02x", i ? " " : "", data[i]);
	return len + scnprintf(buf + len, size - len, "%s",
			       copy->truncated ? DOTS : copy->unreadable ? EFAULT_TEXT : "");
}
EXPORT_SYMBOL_GPL(marker_field_snprint);
