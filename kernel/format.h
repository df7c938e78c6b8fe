/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MARKER_FORMAT_H
#define MARKER_FORMAT_H

#include <linux/marker_format.h>

#define MARKER_FORMAT_MAX	1023

const char *marker_format_parse(struct marker_format *format, const char *text,
				struct marker_field *fields);
const char *marker_format_skip_cookie(const char *text);

#endif
