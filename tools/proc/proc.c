// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#include "modprobe.h"
#include "proc.h"
#include "util/text.h"

#define PROC_DIR "/proc/marker"

static __noreturn void explain_failure(const char *path, int error)
{
	if (geteuid() && (error == ENOENT || error == EACCES || error == EPERM))
		die("only root can use markers; run the same command with sudo");
	if (error == ENOENT)
		die("the loaded marker.ko has no %s; load the one that was built with this kmark",
		    path);
	if (error == EPERM)
		die("kernel lockdown forbids tracing, even to root\n"
		    "  See /sys/kernel/security/lockdown, and boot with lockdown=integrity or none.");
	die("cannot open %s: %s", path, strerror(error));
}

FILE *proc_open(const char *name, const char *mode)
{
	char *path __autofree = xasprintf(PROC_DIR "/%s", name);
	char *cloexec_mode __autofree = xasprintf("%se", mode);
	FILE *file;

	if (!geteuid() && access(PROC_DIR, F_OK))
		modprobe_marker(PROC_DIR);
	file = fopen(path, cloexec_mode);
	if (!file)
		explain_failure(path, errno);
	return file;
}

void proc_load(const char *name, struct list *records)
{
	FILE *file = proc_open(name, "r");
	struct record *record;

	while ((record = record_read(file)))
		list_add(records, record);
	fclose(file);
}

void proc_rewind(FILE *file)
{
	/* rewind() may serve the old contents from its buffer. */
	__fpurge(file);
	clearerr(file);
	if (lseek(fileno(file), 0, SEEK_SET))
		die("cannot rewind a file in " PROC_DIR ": %s", strerror(errno));
}

struct record *proc_try_write(FILE *file, const char *line)
{
	char *whole __autofree = xasprintf("%s\n", line);
	struct record *record;
	int error;

	if (write(fileno(file), whole, strlen(whole)) >= 0)
		return NULL;
	error = errno;
	proc_rewind(file);
	while ((record = record_read(file))) {
		if (record_is(record, "error"))
			return record;
		free(record);
	}
	die("marker.ko refused '%s': %s", text_safe(line), strerror(error));
}

void proc_write(FILE *file, const char *line)
{
	struct record *refusal = proc_try_write(file, line);

	if (refusal)
		die("%s", text_safe(record_text(refusal, "text")));
}
