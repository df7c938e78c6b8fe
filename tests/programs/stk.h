/* SPDX-License-Identifier: GPL-2.0 */
/* For programs that give jobs to tests/modules/stk_load.c. */
#ifndef STK_H
#define STK_H

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A function that keeps its name and its frame. */
#define __frame __attribute((noipa, optimize("no-optimize-sibling-calls")))

static __frame void fire(const char *job)
{
	int fd = open("/sys/module/stk_load/parameters/run", O_WRONLY);

	if (fd < 0 || write(fd, job, strlen(job)) < 0)
		err(EXIT_FAILURE, "%s", job);
	close(fd);
}

#endif
