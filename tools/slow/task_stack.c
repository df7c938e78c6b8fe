// SPDX-License-Identifier: GPL-2.0
/*
 * Reading about a hung task can hang: it may hold its own mmap_lock, or run from
 * a dead file server. So a child does it, and sends each finding as a line of JSON.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "task_look.h"
#include "task_stack.h"
#include "util/jsonl.h"
#include "util/units.h"

#define PATIENCE_MS	3000
#define FINDINGS_FD	3

/* The pids of children that hung, and have been sent SIGKILL. */
static struct list killed;

static __noreturn void look_and_exit(pid_t tid, u64 alive_at, int fd)
{
	/* Should this process hang, it must not keep the probe attached. */
	dup2(fd, FINDINGS_FD);
	closefrom(FINDINGS_FD + 1);
	task_look(tid, alive_at, must(fdopen(FINDINGS_FD, "w")));
	_exit(EXIT_SUCCESS);
}

/* Returns false if the child hangs. On a busy machine it may be slow, but it gets on. */
static bool receive(pid_t child, int fd, char **text)
{
	struct pollfd findings = { .fd = fd, .events = POLLIN };
	clockid_t cpu_time;

	if (clock_getcpuclockid(child, &cpu_time))
		return false;
	for (;;) {
		u64 used = clock_ns(cpu_time);
		char chunk[4096];
		ssize_t size;

		if (!poll(&findings, 1, PATIENCE_MS)) {
			if (clock_ns(cpu_time) == used)
				return false;
			continue;
		}
		size = read(fd, chunk, sizeof(chunk));
		if (size <= 0)
			return true;
		append(text, "%.*s", (int)size, chunk);
	}
}

/* A later finding takes the place of an earlier one. */
static struct json_object *merge(char *lines)
{
	struct json_object *all = jsonl_object();
	const char *line;

	while ((line = strsep(&lines, "\n"))) {
		struct json_object *finding = json_tokener_parse(line);

		if (finding)
			jsonl_merge(all, finding);
		json_object_put(finding);
	}
	return all;
}

struct json_object *task_stacks(pid_t tid, u64 alive_at)
{
	char *lines __autofree = NULL;
	const char *failure = NULL;
	struct json_object *found;
	int fds[2], status = 0;
	pid_t child;

	if (pipe2(fds, O_CLOEXEC))
		die("cannot make a pipe: %s", strerror(errno));
	child = fork();
	if (!child)
		look_and_exit(tid, alive_at, fds[1]);
	close(fds[1]);
	if (child < 0) {
		failure = "no stacks: cannot start a process to read them";
	} else if (!receive(child, fds[0], &lines)) {
		/* It may be past killing, so it is not waited for. */
		kill(child, SIGKILL);
		list_add(&killed, xmemdup(&child, sizeof(child)));
		failure = "reading the rest hangs too; the task may hold its mmap_lock";
	} else if (waitpid(child, &status, 0) < 0 || status) {
		failure = "reading the rest failed";
	}
	close(fds[0]);
	found = merge(lines);
	if (failure)
		jsonl_set_text(found, "stack_note", failure);
	return found;
}

static bool keep_if_running(void *child, void *context __always_unused)
{
	if (!waitpid(*(pid_t *)child, NULL, WNOHANG))
		return true;
	free(child);
	return false;
}

void task_stacks_reap(void)
{
	list_keep(&killed, keep_if_running, NULL);
}
