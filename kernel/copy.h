/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MARKER_COPY_H
#define MARKER_COPY_H

#include <linux/marker_format.h>

void marker_capture(const struct marker_format *format, u64 *to, const u64 *args);

#endif
