// SPDX-License-Identifier: GPL-2.0
/* Bring the parts of marker.ko up in order, and down in reverse. */
#include "core.h"
#include "interval.h"
#include "probes/probes.h"
#include "proc.h"

static const struct {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ marker_clock_init, marker_clock_exit },
	{ marker_dispatch_init, marker_dispatch_exit },
	{ marker_sites_init, marker_sites_exit },
	{ marker_proc_init, marker_proc_exit },
	{ marker_control_init, marker_control_exit },
	{ marker_slow_init, marker_slow_exit },
	{ marker_stacks_init, marker_stacks_exit },
	{ marker_events_init, marker_events_exit },
};

static void exit_parts(int nr)
{
	while (nr--)
		parts[nr].exit();
}

static int __init marker_init(void)
{
	int i, err;

	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		err = parts[i].init();
		if (err) {
			exit_parts(i);
			return err;
		}
	}
	return 0;
}
module_init(marker_init);

static void __exit marker_exit(void)
{
	exit_parts(ARRAY_SIZE(parts));
}
module_exit(marker_exit);

MODULE_DESCRIPTION("Static markers, probes and paired intervals");
MODULE_LICENSE("GPL");
