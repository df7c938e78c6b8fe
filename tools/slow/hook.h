/* SPDX-License-Identifier: GPL-2.0 */
/* The command of --exec. A report reaches it as data, and nothing waits for it. */
#ifndef KMARK_SLOW_HOOK_H
#define KMARK_SLOW_HOOK_H

#include <sys/types.h>

#include "history.h"

#define HOOK_MOST_RUNNING	16
#define HOOK_MOST_WAITING	1000

struct hook {
	const char *command;	/* for sh -c; NULL for none */

	/* Private. */
	pid_t running[HOOK_MOST_RUNNING];
	size_t nr_running;
	struct list waiting;
	u64 skipped, failed;
};

/* @text goes to the command's standard input, and @history's fields to its environment. */
void hook_run(struct hook *hook, const struct history *history, const char *text);
/* Call it now and then, to start those that wait. */
void hook_tend(struct hook *hook);
/* Waits for as long as commands keep ending. Returns the reports that got none. */
u64 hook_finish(struct hook *hook);

#endif
