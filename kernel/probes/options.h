/* SPDX-License-Identifier: GPL-2.0 */
/* What follows the pattern in a stat's "enable" line. */
#ifndef MARKER_OPTIONS_H
#define MARKER_OPTIONS_H

#include "filter.h"

#define STAT_MAX_BY		4
#define STAT_DEFAULT_GROUPS	256
#define STAT_MAX_GROUPS		16384

struct stat_options {
	char text[LINE_MAX_LEN + 1];
	struct field_name by[STAT_MAX_BY];
	int nr_by;
	struct field_name value;
	bool has_value;
	bool steps;
	u64 groups;
};

int marker_stat_options_parse(struct line *line, struct stat_options *options, struct filter *where);

#endif
