// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <unistd.h>

#include "progress.h"
#include "util/units.h"

#define EVENTS_PER_LOOK	4096
#define REDRAW_NS	(100 * NSEC_PER_MSEC)

static bool enabled;
static u64 drawn_ns;

void progress_enable(void)
{
	enabled = isatty(STDERR_FILENO);
}

void progress_step(const char *doing, u64 done, u64 total)
{
	static const char bar[] = "##############################";
	const int width = sizeof(bar) - 1;

	if (!enabled || done % EVENTS_PER_LOOK || now_ns() - drawn_ns < REDRAW_NS)
		return;
	drawn_ns = now_ns();
	if (done <= total)
		fprintf(stderr, "\r%s [%-*.*s] %3llu%%\033[K", doing, width,
			(int)(done * width / total), bar, done * 100 / total);
	else
		fprintf(stderr, "\r%s: %llu events\033[K", doing, done);
	fflush(stderr);
}

void progress_end(void)
{
	if (!drawn_ns)
		return;
	drawn_ns = 0;
	fputs("\r\033[K", stderr);
	fflush(stderr);
}
