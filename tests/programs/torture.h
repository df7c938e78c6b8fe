/* SPDX-License-Identifier: GPL-2.0 */
/* Drive the kernel by system calls: under emulation, starting insmod or cat costs too much. */
#ifndef TORTURE_H
#define TORTURE_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../../tools/util/util.h"

#define PROC			"/proc/marker/"
#define TRACEFS			"/sys/kernel/tracing/"

/* Return: the result of a call, unless it is negative. */
#define must(call) ({						\
	long result_ = (call);					\
								\
	if (result_ < 0)					\
		err(1, "%s:%d: %s", __FILE__, __LINE__, #call);	\
	result_;						\
})

/* Return: the text, until the next call. */
static inline __printf(1, 2) const char *text_of(const char *format, ...)
{
	static char text[PATH_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return text;
}

static inline int open_file(const char *path, int flags)
{
	int fd = open(path, flags, 0600);

	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

/* Return: the whole file, until the next call. */
static inline char *read_all(int fd)
{
	static char text[4 << 20];
	size_t len = 0, got;

	while ((got = must(pread(fd, text + len, sizeof(text) - 1 - len, len))))
		len += got;
	text[len] = '\0';
	return text;
}

static inline char *read_file(const char *path)
{
	int fd = open_file(path, O_RDONLY);
	char *text = read_all(fd);

	close(fd);
	return text;
}

static inline void write_line(int fd, const char *line)
{
	if (write(fd, line, strlen(line)) < 0)
		err(1, "writing '%s'", line);
}

static inline void write_file(const char *path, const char *line)
{
	int fd = open_file(path, O_WRONLY);

	write_line(fd, line);
	close(fd);
}

/* Return: a session of /proc/marker that has taken @line. */
static inline int open_session(const char *path, const char *line)
{
	int fd = open_file(path, O_RDWR);

	write_line(fd, line);
	return fd;
}

struct module {
	const char *name;
	void *image;
	size_t size;
};

/* $MARKER_KO stands in for the marker.ko that was built for this guest. */
static inline struct module find_module(const char *name)
{
	bool core = !strcmp(name, "marker");
	const char *path = core ? getenv("MARKER_KO") : NULL;
	int fd = open_file(path ?: text_of("%s/%s%s.ko", getenv("BUILD"), core ? "" : "tests/modules/",
					   name), O_RDONLY);
	struct module module = { name, NULL, must(lseek(fd, 0, SEEK_END)) };

	module.image = mmap(NULL, module.size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
	if (module.image == MAP_FAILED)
		err(1, "%s", name);
	close(fd);
	return module;
}

static inline int load(const struct module *module, const char *parameters)
{
	return syscall(SYS_init_module, module->image, module->size, parameters);
}

static inline int unload(const struct module *module)
{
	return syscall(SYS_delete_module, module->name, O_NONBLOCK);
}

static inline int event_id(const char *event)
{
	return atoi(read_file(text_of(TRACEFS "events/%s/id", event)));
}

/* Return: a perf event that samples the records of trace event @id on @cpu, or -1. */
static inline int open_perf(int id, int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_RAW,
	};

	return syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0);
}

#endif
