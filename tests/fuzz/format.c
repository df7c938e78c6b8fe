// SPDX-License-Identifier: GPL-2.0
/* Any format is refused, or gives fields that are distinct, in order and inside it. */
#include "../../kernel/format.c"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct marker_field fields[MARKER_MAX_ARGS];
	const struct marker_field *field;
	struct marker_format format;
	size_t parsed = 0;

	assert(marker_format_skip_cookie(text) <= text + strlen(text));
	if (!marker_format_parse(&format, text, fields)) {
		assert(format.nr_fields <= format.nr_args && format.nr_args <= MARKER_MAX_ARGS);
		marker_for_each_field(field, &format) {
			bool copied = field->type == MARKER_TEXT || field->type == MARKER_BYTES;

			assert(field->name[0] && strlen(field->name) <= MARKER_LABEL_MAX);
			assert(marker_find_field(&format, field->name) == field);
			assert(field->spec >= parsed && text[field->spec] == '%');
			assert(field->arg < format.nr_args);
			assert(field->arg >= (field->width == MARKER_STAR) +
					     (field->precision == MARKER_STAR));
			assert(copied == !!(format.copied & BIT(field->arg)));
			parsed = field->spec + field->spec_len;
		}
		assert(parsed <= strlen(text));
	}
	free(text);
	return 0;
}
