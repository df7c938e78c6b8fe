// SPDX-License-Identifier: GPL-2.0
/* Follow the kernel's timekeeper, to learn of a new clocksource or a suspend. */
#include <linux/pvclock_gtod.h>
#include <linux/timekeeper_internal.h>

#include "clock.h"

#define CHANGES_MASK	0xffULL

s64 marker_clock_word __read_mostly;
s64 marker_counter_word __read_mostly;

/* Runs on every update of the timekeeper, under its lock. */
static int timekeeper_updated(struct notifier_block *nb, unsigned long was_set, void *data)
{
	static const struct clocksource *source;
	static ktime_t slept;
	const struct timekeeper *tk = data;
	s64 word = S64_MIN;

	if (source == tk->tkr_raw.clock && slept == tk->offs_boot)
		return NOTIFY_DONE;
	source = tk->tkr_raw.clock;
	slept = tk->offs_boot;

	if (marker_is_counter(source))
		word = (u64)source->mult << (MARKER_CLOCK_SHIFT - source->shift);
	word = (word & ~CHANGES_MASK) | ((marker_clock_word + 1) & CHANGES_MASK);
	WRITE_ONCE(marker_clock_word, word);
	WRITE_ONCE(marker_counter_word, word >= 0 ? word : -1);
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_nb = { .notifier_call = timekeeper_updated };

int marker_clock_init(void)
{
	/* This calls the notifier once before it returns. */
	return pvclock_gtod_register_notifier(&timekeeper_nb);
}

void marker_clock_exit(void)
{
	pvclock_gtod_unregister_notifier(&timekeeper_nb);
}
