/* SPDX-License-Identifier: GPL-2.0 */
/* Small files, scratch files, and paths that another user controls. */
#ifndef KMARK_UTIL_FILE_H
#define KMARK_UTIL_FILE_H

#include <sys/stat.h>

#include "util.h"

/* The whole of a text file, for the caller to free. NULL if it is empty or cannot be read. */
char *file_read_at(int folder, const char *name);
__printf(1, 2) char *file_read(const char *fmt, ...);
/* Returns a file that has no name, so that a kill leaves nothing; or -1, with errno. */
int file_open_scratch(const char *prefix);
/* As open(), but it looks first: to open a device or a pipe may block, or change it. */
int file_open_regular(const char *path, int flags, struct stat *status);
bool file_is_same(const struct stat *a, const struct stat *b);

#endif
