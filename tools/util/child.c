// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <unistd.h>

#include "child.h"

static sigset_t first_mask;
static struct rlimit first_files;

/* We need up to four descriptors a CPU, and one for each thread with a stack helper. */
static void raise_file_limit(void)
{
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ first_files.rlim_max, first_files.rlim_max });
}

void child_init(void)
{
	sigprocmask(SIG_BLOCK, NULL, &first_mask);
	getrlimit(RLIMIT_NOFILE, &first_files);
	raise_file_limit();
	/* Were it inherited as ignored, every child's status would be lost. */
	signal(SIGCHLD, SIG_DFL);
}

int child_start(const struct child *child, pid_t *pid)
{
	const int fds[] = { child->input, child->output, child->error };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	int error;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &first_mask);
	posix_spawnattr_setflags(&attributes, child->keeps_our_mask ? 0 : POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&actions);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		if (fds[i])
			posix_spawn_file_actions_adddup2(&actions, fds[i], i);
	setrlimit(RLIMIT_NOFILE, &first_files);
	error = posix_spawnp(pid, child->argv[0], &actions, &attributes, child->argv,
			     child->environment ?: environ);
	raise_file_limit();
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return error;
}
