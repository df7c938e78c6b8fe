// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "jit.h"
#include "util/file.h"

#define LONGEST_LINE	1024	/* the rest of a longer name is dropped */
#define LARGEST_MAP	(1LL << 30)

struct code {
	u64 first, last;
	char name[];
};

/* Code that overlaps is equal, so the tree holds none that does. */
static int by_range(const void *a, const void *b)
{
	const struct code *left = a, *right = b;

	return (left->first > right->last) - (left->last < right->first);
}

static struct code *find(const struct jit_map *map, const struct code *range)
{
	struct code **node = tfind(range, &map->root, by_range);

	return node ? *node : NULL;
}

static void add_line(struct jit_map *map, char *line)
{
	char *size_text, *name;
	u64 start = strtoull(line, &size_text, 16), size = strtoull(size_text, &name, 16);
	struct code *code, *old;
	size_t length;

	name += strspn(name, " \t");
	length = strcspn(name, "\r\n");
	if (!size || !length || start + size < start)
		return;
	code = xzalloc(sizeof(*code) + length + 1);
	code->first = start;
	code->last = start + size - 1;
	memcpy(code->name, name, length);
	while ((old = find(map, code))) {
		tdelete(old, &map->root, by_range);
		free(old);
	}
	must(tsearch(code, &map->root, by_range));
}

void jit_read(struct jit_map *map, FILE *file)
{
	char line[LONGEST_LINE];
	size_t length = 0;
	off_t at = map->offset;

	if (fseeko(file, at, SEEK_SET))
		return;
	for (int c; (c = getc_unlocked(file)) != EOF; at++) {
		if (c != '\n') {
			line[length] = c;
			length += length < sizeof(line) - 1;
			continue;
		}
		line[length] = '\0';
		add_line(map, line);
		length = 0;
		map->offset = at + 1;
	}
}

/* A process in a container has a /tmp of its own, and knows itself by another number. */
static char *map_path(pid_t pid)
{
	char *status __autofree = file_read("/proc/%d/status", pid);
	char *line = status ? strstr(status, "\nNSpid:\t") : NULL;

	if (!line)
		return NULL;
	*strchrnul(line + 1, '\n') = '\0';
	return xasprintf("/proc/%d/root/tmp/perf-%ld.map", pid, strtol(strrchr(line, '\t'), NULL, 10));
}

static FILE *open_map(const char *path)
{
	struct stat status;
	int fd = path ? file_open_regular(path, O_RDONLY | O_NOFOLLOW, &status) : -1;

	if (fd < 0)
		return NULL;
	if (status.st_size <= LARGEST_MAP)
		return must(fdopen(fd, "r"));
	close(fd);
	return NULL;
}

void jit_update(struct jit_map *map, pid_t pid)
{
	char *after_exit __autofree = xasprintf("/tmp/perf-%d.map", pid);
	FILE *file;

	map->path = map->path ?: map_path(pid);
	file = open_map(map->path) ?: open_map(after_exit);
	if (!file)
		return;
	jit_read(map, file);
	fclose(file);
}

const char *jit_name(const struct jit_map *map, u64 address)
{
	const struct code *code = find(map, &(struct code){ address, address });

	return code ? code->name : NULL;
}

void jit_clear(struct jit_map *map)
{
	tdestroy(map->root, free);
	free(map->path);
	*map = (struct jit_map){};
}
