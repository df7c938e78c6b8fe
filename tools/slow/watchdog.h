/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the stuck and the silent in /proc/marker/slow, and reports each once. */
#ifndef KMARK_SLOW_WATCHDOG_H
#define KMARK_SLOW_WATCHDOG_H

#include "history.h"
#include "util/map.h"

struct watchdog {
	u64 stuck_ns, silent_ns;	/* 0 if not wanted */
	history_fn *report;
	void *context;
	bool saw_firing;

	/* Private. */
	struct map stuck, names;
};

/* How often to check. */
u64 watchdog_period(const struct watchdog *watchdog);
void watchdog_check(struct watchdog *watchdog, FILE *session);
void watchdog_clear(struct watchdog *watchdog);

#endif
