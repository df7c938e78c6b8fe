// SPDX-License-Identifier: GPL-2.0
/* The words of a control line. */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "line.h"

/* Return: -EINVAL. */
int marker_refuse(struct line_error *error, int column, const char *format, ...)
{
	va_list args;

	error->column = column;
	va_start(args, format);
	vsnprintf(error->text, sizeof(error->text), format, args);
	va_end(args);
	return -EINVAL;
}

/* Return: the next word, which is empty at the end of the line. */
struct word marker_line_word(struct line *line)
{
	struct word word = { skip_spaces(line->at) };

	while (word.text[word.len] && !isspace(word.text[word.len]))
		word.len++;
	line->at = word.text + word.len;
	return word;
}

bool marker_word_is(struct word word, const char *text)
{
	return word.len == strlen(text) && !strncmp(word.text, text, word.len);
}

/* Return: whether @word starts with @key, such as "by="; it is then cut to the rest. */
bool marker_word_option(struct word *word, const char *key)
{
	int len = strlen(key);

	if (word->len < len || strncmp(word->text, key, len))
		return false;
	word->text += len;
	word->len -= len;
	return true;
}

int marker_word_number(struct line *line, struct word word, u64 least, u64 most, u64 *number)
{
	char digits[24];

	if (word.len < sizeof(digits)) {
		strscpy(digits, word.text, word.len + 1);
		if (!kstrtoull(digits, 10, number) && *number >= least && *number <= most)
			return 0;
	}
	return line_refuse(line, word.text, "expected a number from %llu to %llu", least, most);
}

/* Read the next word into @pattern, which holds MARKER_PATTERN_MAX characters. */
int marker_line_pattern(struct line *line, char *pattern)
{
	struct word word = marker_line_word(line);
	const char *c, *bracket = NULL;

	if (!word.len)
		return line_refuse(line, word.text, "expected a pattern, such as ds_*");
	if (word.len > MARKER_PATTERN_MAX)
		return line_refuse(line, word.text, "the pattern is longer than %d characters",
				   MARKER_PATTERN_MAX);
	for (c = word.text; c < word.text + word.len; c++) {
		if (*c == '[' && !bracket)
			bracket = c;
		else if (*c == ']' && bracket)
			bracket = NULL;
		else if (!(isascii(*c) && isalnum(*c)) && !strchr(bracket ? "_!-" : "_*?", *c))
			return line_refuse(line, c,
					   "a pattern has only letters, digits, _, and the wildcards * ? [ ]");
	}
	if (bracket)
		return line_refuse(line, bracket, "this [ has no ]");
	strscpy(pattern, word.text, word.len + 1);
	return 0;
}

int marker_line_end(struct line *line)
{
	struct word word = marker_line_word(line);

	return word.len ? line_refuse(line, word.text, "expected the end of the line") : 0;
}
