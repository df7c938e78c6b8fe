// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run.h"
#include "util/child.h"
#include "util/text.h"
#include "util/units.h"

#define NEVER UINT64_MAX

/* As in the shell. */
#define EXIT_CANNOT_RUN	126
#define EXIT_NOT_FOUND	127
#define EXIT_SIGNALLED	128

void run_prepare(struct run *run)
{
	struct sigaction hangup;
	sigset_t signals;

	if (run->signal_fd)
		return;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGCHLD);
	/* A blocked signal arrives even if it is ignored, which would defeat nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	run->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (run->signal_fd < 0)
		die("cannot wait for signals: %s", strerror(errno));
}

static void start_child(struct run *run)
{
	char **argv = run->options->command;
	int error = child_start(&(struct child){ .argv = argv }, &run->child);

	if (error) {
		note("cannot run '%s': %s", text_safe(argv[0]), strerror(error));
		exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
	}
}

static bool reap_child(struct run *run)
{
	int status;

	if (!run->child || waitpid(run->child, &status, WNOHANG) != run->child)
		return false;
	run->child = 0;
	if (WIFEXITED(status))
		run->status = WEXITSTATUS(status);
	else if (!run->child_cut_short)
		run->status = EXIT_SIGNALLED + WTERMSIG(status);
	return true;
}

/* Returns whether we were told to stop. */
static bool take_signals(struct run *run)
{
	struct signalfd_siginfo info;
	bool told = false;

	while (read(run->signal_fd, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGCHLD) {
			run->stop |= reap_child(run);
			continue;
		}
		/* The terminal's Ctrl-C has reached the child already. */
		if (run->child && !(info.ssi_signo == SIGINT && info.ssi_code == SI_KERNEL))
			kill(run->child, info.ssi_signo);
		told = true;
	}
	return told;
}

static void wait_until(struct pollfd *polled, size_t count, u64 deadline)
{
	u64 now = now_ns(), left = deadline - MIN(deadline, now);
	struct timespec timeout = { left / NSEC_PER_SEC, left % NSEC_PER_SEC };

	if (ppoll(polled, count, deadline == NEVER ? NULL : &timeout, NULL) < 0 && errno != EINTR)
		die("cannot wait: %s", strerror(errno));
}

static void serve_readers(struct run *run, struct pollfd *polled)
{
	bool any = false;

	for (size_t i = 0; i < run->nr_fds; i++) {
		any |= polled[i].revents & POLLIN;
		/* It would be reported for ever. */
		if (polled[i].revents & (POLLHUP | POLLERR | POLLNVAL))
			polled[i].fd = -1;
	}
	if (any)
		run->readable(run->context);
}

void run_loop(struct run *run)
{
	struct pollfd *polled __autofree = xzalloc((run->nr_fds + 1) * sizeof(*polled));
	const struct options *options = run->options;
	u64 start = now_ns();
	u64 end = options->duration_ns ? start + options->duration_ns : NEVER;
	u64 next_tick = run->tick && run->tick_ns ? start + run->tick_ns : NEVER;

	run_prepare(run);
	for (size_t i = 0; i <= run->nr_fds; i++) {
		polled[i].fd = i < run->nr_fds ? run->fds[i] : run->signal_fd;
		polled[i].events = POLLIN;
	}
	if (options->command)
		start_child(run);
	else if (end == NEVER && isatty(STDERR_FILENO))
		note("measuring '%s'; Ctrl-C ends it", options->glob);

	while (!run->stop) {
		u64 now;

		wait_until(polled, run->nr_fds + 1, MIN(end, next_tick));
		serve_readers(run, polled);
		if (take_signals(run))
			return;
		now = now_ns();
		if (now >= end)
			break;
		if (now >= next_tick && run->tick && run->tick_ns && !run->stop) {
			run->tick(run->context);
			/* Ticks that were missed are not made up for. */
			next_tick += ((now_ns() - next_tick) / run->tick_ns + 1) * run->tick_ns;
		}
	}
	if (run->child && !reap_child(run)) {
		run->child_cut_short = true;
		kill(run->child, SIGTERM);
	}
}

int run_finish(struct run *run)
{
	struct pollfd signals = { .fd = run->signal_fd, .events = POLLIN };

	while (run->child) {
		wait_until(&signals, 1, NEVER);
		/* A second Ctrl-C is for a command that will not end. */
		if (take_signals(run) && run->child)
			return EXIT_SIGNALLED + SIGINT;
	}
	return run->status;
}
