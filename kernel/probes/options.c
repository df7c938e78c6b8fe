// SPDX-License-Identifier: GPL-2.0
/* Parse the options of a stat's "enable" line. */
#include <linux/string.h>

#include "options.h"

/* Fill up to @most @names from @word. Return: how many, or an error. */
static int parse_fields(struct line *line, struct word word, struct field_name *names, int most)
{
	int nr = 0, i, err;

	for (line->at = word.text; nr == 0 || *line->at == ','; nr++) {
		if (nr == most)
			return line_refuse(line, line->at, "too many fields: at most %d", most);
		line->at += nr > 0;
		err = marker_field_name_parse(line, &names[nr]);
		if (err)
			return err;
		for (i = 0; i < nr; i++)
			if (!strcmp(names[i].text, names[nr].text))
				return marker_refuse(line->error, names[nr].column,
						     "'%s' is named twice", names[nr].text);
	}
	if (*line->at && !strchr(" \t", *line->at))
		return line_refuse(line, line->at, "expected a comma or a space");
	return nr;
}

/* Parse the rest of @line into @options and @where, which are zeroed. */
int marker_stat_options_parse(struct line *line, struct stat_options *options, struct filter *where)
{
	struct word word;
	int err = 0;

	strscpy(options->text, skip_spaces(line->at), sizeof(options->text));
	while (err >= 0 && (word = marker_line_word(line)).len) {
		if (!options->nr_by && marker_word_option(&word, "by=")) {
			err = parse_fields(line, word, options->by, STAT_MAX_BY);
			options->nr_by = max(err, 0);
		} else if (!options->has_value && marker_word_option(&word, "value=")) {
			err = parse_fields(line, word, &options->value, 1);
			options->has_value = true;
		} else if (!options->groups && marker_word_option(&word, "groups=")) {
			err = marker_word_number(line, word, 1, STAT_MAX_GROUPS, &options->groups);
		} else if (marker_word_is(word, "steps")) {
			options->steps = true;
		} else if (marker_word_is(word, "where")) {
			err = marker_filter_parse(line, where);
		} else {
			err = line_refuse(line, word.text,
					  "expected by=, value=, groups=, steps or where, each at most once");
		}
	}
	options->groups = options->groups ?: STAT_DEFAULT_GROUPS;
	return min(err, 0);
}
