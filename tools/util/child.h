/* SPDX-License-Identifier: GPL-2.0 */
/* Starts other programs, as they would be had our own parent started them. */
#ifndef KMARK_UTIL_CHILD_H
#define KMARK_UTIL_CHILD_H

#include <sys/types.h>

#include "util.h"

/* What is left zero is inherited. Every other descriptor of ours is close-on-exec. */
struct child {
	char *const *argv;		/* the program is looked up in PATH */
	char *const *environment;
	int input, output, error;
	bool keeps_our_mask;		/* so that a signal which we hold off cannot end it */
};

/* Notes the signal mask and the limit of open files that children get, and raises our own limit. */
void child_init(void);
/* Returns 0 or an errno. */
int child_start(const struct child *child, pid_t *pid);

#endif
