// SPDX-License-Identifier: GPL-2.0
/* kmark list: the markers that exist, who listens, and what is wrong with them. */
#include <string.h>

#include "proc/diagnose.h"
#include "proc/proc.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/table.h"

/* What a glob selects. */
struct listing {
	struct catalog catalog;
	struct list markers;
	struct list prefixes;	/* records */
	struct list hidden;	/* messages */
};

static int by_name(const void *a, const void *b)
{
	return strcmp(record_text(a, "name"), record_text(b, "name"));
}

static bool keep_if_used(void *record, void *used)
{
	if (record_is(record, "prefix") && map_get(used, record_text(record, "name")))
		return true;
	free(record);
	return false;
}

static void select_prefixes(struct listing *listing)
{
	struct map used = {};
	struct marker *marker;

	list_for_each(marker, &listing->markers) {
		char *prefix __autofree = name_prefix(marker->name);

		if (!map_get(&used, prefix))
			map_add(&used, prefix, marker);
	}
	proc_load("prefixes", &listing->prefixes);
	list_keep(&listing->prefixes, keep_if_used, &used);
	list_sort(&listing->prefixes, by_name);
	map_clear(&used, NULL);
}

static void print_sites(const struct listing *listing, FILE *out)
{
	const struct marker *marker;
	const struct record *site;
	struct table table = {};

	table_columns(&table, "MARKER KIND MODULE SOURCE FORMAT");
	list_for_each(marker, &listing->markers) {
		list_for_each(site, &marker->sites) {
			const char *step = record_text(site, "step");

			table_text(&table, marker->name);
			table_cell(&table, "%s%s%s%s", record_text(site, "kind"),
				   record_integer(site, "keyed") ? "_key" : "", *step ? " " : "", step);
			table_text(&table, record_text(site, "module"));
			table_cell(&table, "%s:%s", record_text(site, "file"),
				   record_text(site, "line"));
			table_text(&table, record_text(site, "format"));
		}
	}
	table_print(&table, out, 0);
}

static void print_prefixes(const struct listing *listing, FILE *out)
{
	const struct record *prefix;
	struct table table = {};

	table_columns(&table, "PREFIX >MARKERS MODULES");
	list_for_each(prefix, &listing->prefixes) {
		table_text(&table, record_text(prefix, "name"));
		table_text(&table, record_text(prefix, "markers"));
		table_text(&table, record_text(prefix, "modules"));
	}
	table_print_apart(&table, out);
}

static void print_probes(const struct listing *listing, FILE *out)
{
	const struct marker *marker;
	const struct record *probe;
	struct table table = {};

	table_columns(&table, "MARKER PROBE MODULE PATTERN");
	list_for_each(marker, &listing->markers) {
		list_for_each(probe, &marker->probes) {
			table_text(&table, marker->name);
			table_text(&table, record_text(probe, "probe"));
			table_text(&table, record_text(probe, "module"));
			table_text(&table, record_text(probe, "pattern"));
		}
	}
	table_print_apart(&table, out);
}

static void print_problems(const struct listing *listing, FILE *out)
{
	const struct marker *marker;
	struct list messages = {};
	const char *message;

	list_for_each(marker, &listing->markers)
		diagnose_marker(&listing->catalog, marker, &messages);
	list_for_each(message, &listing->hidden)
		list_add(&messages, xstrdup(message));
	if (messages.count)
		fputs("\nProblems:\n", out);
	list_for_each(message, &messages)
		fprintf(out, "  %s\n", message);
	list_clear(&messages, free);
}

static struct json_object *split_json(const char *text)
{
	struct json_object *array = jsonl_array();
	struct list words = {};
	const char *word;

	list_add_words(&words, text, ",");
	list_for_each(word, &words)
		jsonl_push(array, jsonl_text(word));
	list_clear(&words, free);
	return array;
}

/* The records as they are, less the name that they share. */
static struct json_object *records_json(const struct list *records)
{
	struct json_object *array = jsonl_array();
	const struct record *record;

	list_for_each(record, records) {
		struct json_object *object = jsonl_push(array, record_json(record, ""));

		json_object_object_del(object, "name");
		if (record_is(record, "probe"))
			jsonl_set_bool(object, "intervals", record_integer(record, "intervals"));
		if (record_is(record, "site")) {
			jsonl_set_bool(object, "keyed", record_integer(record, "keyed"));
			jsonl_set(object, "fields", split_json(record_text(record, "fields")));
		}
	}
	return array;
}

static void print_marker_json(const struct catalog *catalog, const struct marker *marker, FILE *out)
{
	struct json_object *object = jsonl_object(), *problems;
	struct list messages = {};
	const char *message;

	jsonl_set_text(object, "type", "marker");
	jsonl_set_text(object, "name", marker->name);
	jsonl_set(object, "sites", records_json(&marker->sites));
	jsonl_set(object, "probes", records_json(&marker->probes));
	jsonl_set(object, "mismatches", records_json(&marker->mismatches));
	problems = jsonl_set(object, "problems", jsonl_array());
	diagnose_marker(catalog, marker, &messages);
	list_for_each(message, &messages)
		jsonl_push(problems, jsonl_text(message));
	list_clear(&messages, free);
	jsonl_print(object, out);
}

static void print_json(const struct listing *listing, FILE *out)
{
	const struct marker *marker;
	const struct record *prefix;
	const char *message;

	list_for_each(marker, &listing->markers)
		print_marker_json(&listing->catalog, marker, out);
	list_for_each(prefix, &listing->prefixes) {
		struct json_object *object = jsonl_object();

		jsonl_set_text(object, "type", "prefix");
		jsonl_set_text(object, "name", record_text(prefix, "name"));
		jsonl_set_integer(object, "markers", record_integer(prefix, "markers"));
		jsonl_set(object, "modules", split_json(record_text(prefix, "modules")));
		jsonl_print(object, out);
	}
	list_for_each(message, &listing->hidden)
		note("%s", message);
}

static void print_listing(const struct listing *listing, const struct options *options)
{
	struct output output;
	FILE *out;

	output_open(&output, options->output, OUTPUT_STREAM);
	out = output_begin(&output);
	if (options->json) {
		print_json(listing, out);
	} else {
		print_sites(listing, out);
		print_prefixes(listing, out);
		print_probes(listing, out);
		print_problems(listing, out);
	}
	output_end(&output);
	output_close(&output);
}

static int run_list(const struct command *command, int argc, char **argv)
{
	struct listing listing = {};
	int status = EXIT_SUCCESS;
	struct options options;
	struct marker *marker;

	options_parse(&options, command, NULL, argc, argv);
	catalog_load(&listing.catalog);
	list_for_each(marker, &listing.catalog.markers.values)
		if (marker_concerns(marker, options.glob))
			list_add(&listing.markers, marker);
	if (listing.markers.count) {
		select_prefixes(&listing);
		diagnose_hidden_modules(&listing.hidden);
		print_listing(&listing, &options);
	} else {
		diagnose_no_match(&listing.catalog, options.glob, NULL);
		status = options.has_glob ? EXIT_FAILURE : EXIT_SUCCESS;
	}
	list_clear(&listing.hidden, free);
	list_clear(&listing.prefixes, free);
	list_clear(&listing.markers, NULL);
	catalog_clear(&listing.catalog);
	return status;
}

const struct command cmd_list = {
	.name = "list",
	.operands = "[GLOB]",
	.summary = "show markers, their probes, and why any do not pair or match",
	.examples = "  kmark list\n"
		    "  kmark list 'ds_*' --json\n",
	.takes = TAKES_GLOB | TAKES_OUTPUT,
	.run = run_list,
};
