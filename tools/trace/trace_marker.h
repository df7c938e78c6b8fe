/* SPDX-License-Identifier: GPL-2.0 */
/* Catches what programs write to the main trace_marker. */
#ifndef KMARK_TRACE_MARKER_H
#define KMARK_TRACE_MARKER_H

#include <tracefs.h>

/* For this process and those that it starts, that file becomes @instance's own. Dies if it cannot. */
void trace_marker_redirect(struct tracefs_instance *instance);

#endif
