/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MARKER_COPY_H
#define MARKER_COPY_H

#include <linux/marker_format.h>

void marker_capture(const struct marker_format *format, u64 *to, const u64 *args);
void marker_capture_in_place(const struct marker_format *format, u64 *to, size_t room);

#endif
