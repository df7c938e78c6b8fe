// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "file.h"

char *file_read_at(int folder, const char *name)
{
	int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);
	char *text = NULL;
	size_t room = 0;
	FILE *file;

	if (fd < 0)
		return NULL;
	file = must(fdopen(fd, "r"));
	if (getdelim(&text, &room, '\0', file) < 0) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

char *file_read(const char *fmt, ...)
{
	char *path __autofree = NULL;
	va_list args;

	va_start(args, fmt);
	path = xvasprintf(fmt, args);
	va_end(args);
	return file_read_at(AT_FDCWD, path);
}

int file_open_scratch(const char *prefix)
{
	char *path __autofree = xasprintf("%s.XXXXXX", prefix);
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	return fd;
}

int file_open_regular(const char *path, int flags, struct stat *status)
{
	int handle = open(path, O_PATH | O_CLOEXEC | (flags & O_NOFOLLOW)), fd = -1;
	char link[32];

	if (handle < 0)
		return -1;
	snprintf(link, sizeof(link), "/proc/self/fd/%d", handle);
	if (!fstat(handle, status) && S_ISREG(status->st_mode))
		fd = open(link, (flags & ~O_NOFOLLOW) | O_CLOEXEC | O_NONBLOCK);
	close(handle);
	return fd;
}

bool file_is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}
