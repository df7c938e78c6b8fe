/* SPDX-License-Identifier: GPL-2.0 */
/* The probes that come with marker.ko. They use the same API as any other. */
#ifndef MARKER_PROBES_H
#define MARKER_PROBES_H

int marker_control_init(void);
void marker_control_exit(void);
int marker_slow_init(void);
void marker_slow_exit(void);
int marker_stacks_init(void);
void marker_stacks_exit(void);
int marker_events_init(void);
void marker_events_exit(void);

#endif
