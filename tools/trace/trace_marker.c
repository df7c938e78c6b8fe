// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#include "trace_marker.h"
#include "util/util.h"

void trace_marker_redirect(struct tracefs_instance *instance)
{
	static const char *const paths[] = {
		"/sys/kernel/tracing/trace_marker",
		"/sys/kernel/debug/tracing/trace_marker",
	};
	char *own = must(tracefs_instance_get_file(instance, "trace_marker"));

	/* Others' mounts still reach us, and ours reach nobody, and go when we do. */
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL))
		die("--trace-marker needs a mount namespace: %s; instead, have the program write to /sys/kernel/tracing/instances/kmark*/trace_marker",
		    strerror(errno));
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (!access(paths[i], F_OK) && mount(own, paths[i], NULL, MS_BIND, NULL))
			die("cannot redirect %s: %s", paths[i], strerror(errno));
	tracefs_put_tracing_file(own);
}
