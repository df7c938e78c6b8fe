/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KMARK_PROC_MODPROBE_H
#define KMARK_PROC_MODPROBE_H

/* Loads marker.ko, which creates @path, or dies with the reason why it cannot. */
void modprobe_marker(const char *path);

#endif
