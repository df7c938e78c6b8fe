/* SPDX-License-Identifier: GPL-2.0 */
/* Opening a path that another user controls. */
#ifndef KMARK_UTIL_FILE_H
#define KMARK_UTIL_FILE_H

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* As open(), but it looks first: to open a device or a pipe may block, or change it. */
static inline int open_regular(const char *path, int flags, struct stat *status)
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

#endif
