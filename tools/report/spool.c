// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "spool.h"
#include "util/file.h"
#include "util/text.h"

#define CHUNK (1UL << 20)

static const char *directory(void)
{
	const char *path = getenv("TMPDIR");

	return path && *path ? path : "/var/tmp";
}

static __noreturn void fail(void)
{
	const char *cause = strerror(errno);

	die("cannot use a temporary file in %s: %s; name another folder in TMPDIR",
	    text_safe(directory()), cause);
}

static FILE *file_at_top(struct spool *spool)
{
	if (!spool->file) {
		char *prefix __autofree = xasprintf("%s/kmark", directory());
		int fd = file_open_scratch(prefix);

		if (fd < 0)
			fail();
		spool->file = must(fdopen(fd, "w+"));
	}
	if (fseeko(spool->file, spool->in_file, SEEK_SET))
		fail();
	return spool->file;
}

static void make_room(struct spool *spool, size_t more)
{
	if (spool->top && spool->used + more <= spool->room)
		return;
	spool->room = spool->used + more + CHUNK;
	spool->top = must(realloc(spool->top, spool->room));
}

void spool_push(struct spool *spool, const void *bytes, size_t size)
{
	if (spool->used >= CHUNK) {
		if (!fwrite(spool->top, spool->used, 1, file_at_top(spool)))
			fail();
		spool->in_file += spool->used;
		spool->used = 0;
	}
	make_room(spool, size);
	memcpy(spool->top + spool->used, bytes, size);
	spool->used += size;
}

const void *spool_pop(struct spool *spool, size_t size)
{
	if (spool->used < size) {
		size_t more = MIN(MAX(size, CHUNK), spool->in_file);

		make_room(spool, more);
		memmove(spool->top + more, spool->top, spool->used);
		spool->in_file -= more;
		if (!fread(spool->top, more, 1, file_at_top(spool)))
			fail();
		spool->used += more;
	}
	spool->used -= size;
	return spool->top + spool->used;
}

void spool_clear(struct spool *spool)
{
	if (spool->file)
		fclose(spool->file);
	free(spool->top);
	*spool = (struct spool){};
}
