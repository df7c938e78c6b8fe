/* SPDX-License-Identifier: GPL-2.0 */
/* The time for which a command measures: until a signal, --duration, or the end of -- COMMAND. */
#ifndef KMARK_CLI_RUN_H
#define KMARK_CLI_RUN_H

#include <sys/types.h>

#include "options.h"

struct run {
	/* Set by the caller. All but @options may be left zero. */
	const struct options *options;
	void *context;
	u64 tick_ns;
	void (*tick)(void *context);		/* every @tick_ns, but not at the very end */
	const int *fds;
	size_t nr_fds;
	void (*readable)(void *context);	/* when any of @fds is */
	bool stop;				/* a callback may set it */

	pid_t child;				/* 0 once it has been reaped */

	/* Private. */
	int signal_fd, status;
	bool child_cut_short;
};

/*
 * Attach, call run_loop(), which starts the command, stop measuring, print,
 * and return run_finish(), which waits for the command and gives its status.
 * From run_prepare() on, Ctrl-C only ends the loop. run_loop() calls it; call
 * it sooner if dying would leave something behind.
 */
void run_prepare(struct run *run);
void run_loop(struct run *run);
int run_finish(struct run *run);

#endif
