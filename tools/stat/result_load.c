// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

#include "result_load.h"
#include "util/jsonl.h"
#include "util/text.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define CHUNK		65536
#define HOW_TO_SAVE	"save one with: kmark stat GLOB --json -o FILE"

struct loader {
	const char *path;
	size_t line;		/* where the value being read begins */
	struct result *result;
};

static __printf(2, 3) __noreturn void refuse(const struct loader *loader, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	die("%s:%zu: %s", text_safe(loader->path), loader->line, text_safe(text));
}

static struct json_object *member(struct json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

/* Other tools may have rewritten 1000000 as 1e6. */
static s128 to_integer(const struct loader *loader, struct json_object *value, const char *key)
{
	double real = json_object_get_double(value);

	if (json_object_is_type(value, json_type_int))
		return real < 0 ? (s128)json_object_get_int64(value) : json_object_get_uint64(value);
	if (!value)
		refuse(loader, "\"%s\" is missing", key);
	if (!json_object_is_type(value, json_type_double) || real != floor(real) || fabs(real) > 1e37)
		refuse(loader, "\"%s\" must be a whole number, not %.40s", key,
		       json_object_to_json_string(value));
	return real;
}

static u64 to_count(const struct loader *loader, struct json_object *value, const char *key)
{
	s128 count = to_integer(loader, value, key);

	if (count < 0 || count > INT64_MAX)
		refuse(loader, "\"%s\" cannot be %s", key, format_integer(count).text);
	return count;
}

static u64 get_count(const struct loader *loader, struct json_object *object, const char *key)
{
	return to_count(loader, member(object, key), key);
}

static struct json_object *get_typed(const struct loader *loader, struct json_object *object,
				     const char *key, enum json_type type)
{
	struct json_object *value = member(object, key);

	if (!value)
		refuse(loader, "\"%s\" is missing", key);
	if (!json_object_is_type(value, type))
		refuse(loader, "\"%s\" must be of type %s", key, json_type_to_name(type));
	return value;
}

static const char *get_text(const struct loader *loader, struct json_object *object,
			    const char *key)
{
	return json_object_get_string(get_typed(loader, object, key, json_type_string));
}

static struct bucket to_bucket(const struct loader *loader, struct json_object *triple,
			       const char *key)
{
	struct bucket bucket;
	s128 low, high;

	if (!json_object_is_type(triple, json_type_array) || json_object_array_length(triple) != 3)
		refuse(loader, "each bucket of \"%s\" must be [LOW, HIGH, COUNT]", key);
	low = to_integer(loader, json_object_array_get_idx(triple, 0), key);
	high = to_integer(loader, json_object_array_get_idx(triple, 1), key);
	if (low > high || low < INT64_MIN - 1e18 || high > (double)UINT64_MAX + 1e18)
		refuse(loader, "\"%s\" has a bucket with impossible bounds", key);
	/* Found again from its middle, since jq rounds bounds beyond 2^53. */
	bucket = hist_bucket_of((low + high) / 2);
	if (high - low > 2 * (bucket.high - bucket.low))
		bucket = (struct bucket){ low, high, 0 };
	bucket.count = to_count(loader, json_object_array_get_idx(triple, 2), key);
	return bucket;
}

static void read_hist(const struct loader *loader, struct hist *hist, struct json_object *object,
		      const struct hist_keys *keys)
{
	struct json_object *buckets = get_typed(loader, object, keys->buckets, json_type_array);

	for (size_t i = 0; i < json_object_array_length(buckets); i++)
		hist_add_bucket(hist, to_bucket(loader, json_object_array_get_idx(buckets, i),
						keys->buckets));
	if (hist->count != get_count(loader, object, keys->count))
		refuse(loader, "the buckets of \"%s\" add up to %llu, which is not \"%s\"",
		       keys->buckets, hist->count, keys->count);
	if (hist->count)
		hist_set_totals(hist, to_integer(loader, member(object, keys->sum), keys->sum),
				to_integer(loader, member(object, keys->min), keys->min),
				to_integer(loader, member(object, keys->max), keys->max));
}

static void add_figures(const struct loader *loader, struct figures *figures,
			struct json_object *object, bool has_time)
{
	struct figures read = { .count = get_count(loader, object, "count") };

	if (has_time)
		read_hist(loader, &read.time, object, &time_keys);
	if (member(object, value_keys.count))
		read_hist(loader, &read.value, object, &value_keys);
	figures_merge(figures, &read);
	figures_clear(&read);
}

static void add_parts(const struct loader *loader, struct row *row, struct json_object *object,
		      bool steps)
{
	const char *key = steps ? "steps" : "groups";
	struct json_object *array;

	if (!member(object, key))
		return;
	array = get_typed(loader, object, key, json_type_array);
	for (size_t i = 0; i < json_object_array_length(array); i++) {
		char *id __autofree = NULL;
		struct json_object *item = json_object_array_get_idx(array, i);
		bool other = json_object_get_boolean(member(item, "other"));

		if (!other && steps)
			id = step_id(get_text(loader, item, "from"), get_text(loader, item, "to"));
		else if (!other)
			id = group_id(get_typed(loader, item, "key", json_type_object));
		add_figures(loader, &row_part(steps ? &row->steps : &row->groups, id, other)->figures,
			    item, row->is_interval);
	}
}

static void check_version(const struct loader *loader, struct json_object *object)
{
	u64 version;

	if (!member(object, "format_version"))
		refuse(loader, "this is not a result of kmark stat, as it has no \"format_version\"; "
		       HOW_TO_SAVE);
	version = get_count(loader, object, "format_version");
	if (version > RESULT_FORMAT_VERSION)
		refuse(loader, "this has format version %llu, and this kmark reads up to version %d; use a newer kmark",
		       version, RESULT_FORMAT_VERSION);
}

/* Overlapping queries, as from stat --enabled, have counted the same intervals. */
static void check_query(const struct loader *loader, struct row *row, struct json_object *object)
{
	const char *pattern = get_text(loader, object, "pattern");
	const char *options = get_text(loader, object, "options");

	if (!row->pattern) {
		row->pattern = xstrdup(pattern);
		row->options = xstrdup(options);
	}
	if (strcmp(pattern, row->pattern) || strcmp(options, row->options))
		refuse(loader, "%s was measured by more than one query here; keep one, as with: jq -c 'select(.pattern == \"%s\" and .options == %s)'",
		       row->name, pattern, json_object_to_json_string(member(object, "options")));
}

static void add_value(struct loader *loader, struct json_object *object)
{
	const char *type;
	struct row *row;

	/* As from jq --slurp. */
	if (json_object_is_type(object, json_type_array)) {
		for (size_t i = 0; i < json_object_array_length(object); i++)
			add_value(loader, json_object_array_get_idx(object, i));
		return;
	}
	check_version(loader, object);
	type = get_text(loader, object, "type");
	if (strcmp(type, "interval") && strcmp(type, "event"))
		refuse(loader, "\"type\" must be \"interval\" or \"event\", not \"%s\"", type);
	row = result_row(loader->result, get_text(loader, object, "name"), !strcmp(type, "interval"));
	check_query(loader, row, object);
	row->elapsed_ns += get_count(loader, object, "elapsed_ns");
	loader->result->elapsed_ns = MAX(loader->result->elapsed_ns, row->elapsed_ns);
	for (int i = 0; i < NR_COUNTERS; i++)
		if (i != OPEN && member(object, counter_names[i]))
			row->counters[i] += get_count(loader, object, counter_names[i]);
	add_figures(loader, &row->figures, object, row->is_interval);
	add_parts(loader, row, object, false);
	add_parts(loader, row, object, true);
}

static size_t count_lines(const char *text, size_t len)
{
	size_t lines = 0;

	while (len--)
		lines += text[len] == '\n';
	return lines;
}

static __noreturn void refuse_syntax(const struct loader *loader, struct json_tokener *tokener,
				     const char *chunk, size_t len)
{
	if (memchr(chunk, '\0', len))
		refuse(loader, "this is not UTF-8 text; if it is UTF-16, convert it: iconv -f UTF-16 -t UTF-8");
	refuse(loader, "this is not JSON (%s); " HOW_TO_SAVE,
	       json_tokener_error_desc(json_tokener_get_error(tokener)));
}

/* The file is any sequence of JSON values, however it is broken into lines. */
static void read_values(struct loader *loader, FILE *file)
{
	char *chunk __autofree = xzalloc(CHUNK);
	struct json_tokener *tokener = must(json_tokener_new());
	bool in_value = false, first = true;
	size_t line = 1, len;

	for (; (len = fread(chunk, 1, CHUNK, file)); first = false) {
		size_t at = first && !strncmp(chunk, BYTE_ORDER_MARK, 3) ? 3 : 0;

		while (at < len) {
			struct json_object *value;
			size_t used;

			if (!in_value && isspace((unsigned char)chunk[at])) {
				line += chunk[at++] == '\n';
				continue;
			}
			if (!in_value)
				loader->line = line;
			value = json_tokener_parse_ex(tokener, chunk + at, len - at);
			used = json_tokener_get_parse_end(tokener);
			line += count_lines(chunk + at, used);
			at += used;
			in_value = json_tokener_get_error(tokener) == json_tokener_continue;
			if (in_value)
				break;
			if (json_tokener_get_error(tokener) != json_tokener_success) {
				loader->line = line;
				refuse_syntax(loader, tokener, chunk, len);
			}
			add_value(loader, value);
			json_object_put(value);
		}
	}
	if (in_value && !ferror(file))
		refuse(loader, "the file ends in the middle of this result; it has been cut short");
	json_tokener_free(tokener);
}

struct result *result_load(const char *path)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	struct loader loader = { .path = path, .result = result_new("", "") };

	if (file)
		read_values(&loader, file);
	if (!file || ferror(file))
		die("cannot read %s: %s", text_safe(path), strerror(errno));
	fclose(file);
	if (!loader.result->rows.values.count)
		die("%s holds no result; " HOW_TO_SAVE, text_safe(path));
	result_sort(loader.result);
	return loader.result;
}
