// SPDX-License-Identifier: GPL-2.0
/* A probe whose format is not that of cmd_load's marker. */
#include <linux/marker_probe.h>

MARKER_PROBE(misfit, "cmd_note", "%s %s", (const char *, first), (const char *, second))
{
	WARN_ONCE(1, "a probe was called with the wrong format");
}

module_marker_probes(&misfit);

MODULE_DESCRIPTION("A probe whose format does not fit");
MODULE_LICENSE("GPL");
