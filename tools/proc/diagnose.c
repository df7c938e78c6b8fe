// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <libgen.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "diagnose.h"
#include "util/file.h"
#include "util/text.h"

/* The taints that trace_module_has_bad_taint() lets pass. */
#define HARMLESS_TAINTS "OCENK\n"

/* Whether this is the first time that @topic comes up. */
static bool is_news(const char *topic)
{
	static struct map told;

	if (map_get(&told, topic))
		return false;
	map_add(&told, topic, &told);
	return true;
}

/* A start that was taken for an event has a problem of its own, which explains the lone end. */
static bool has_near_miss(const struct catalog *catalog, const struct marker *marker)
{
	char *name __autofree = xasprintf("%s_start", marker->name);
	const struct marker *start = map_get(&catalog->markers, name);

	return marker->problems.count || (start && start->problems.count);
}

static const char *pairs_by(const struct record *site)
{
	return record_integer(site, "keyed") ? "key" : "cookie";
}

static const char *key_suffix(const struct record *site)
{
	return record_integer(site, "keyed") ? "_key" : "";
}

/* The first site that follows a start, and has no start that pairs in its way. */
static const struct record *find_orphan(const struct marker *marker)
{
	const struct record *site;
	bool has_start[2] = {};

	/* Starts are sorted before the sites that follow them. */
	list_for_each(site, &marker->sites) {
		bool keyed = record_integer(site, "keyed");

		if (site_is(site, "start"))
			has_start[keyed] = true;
		else if (!site_is(site, "event") && !has_start[keyed])
			return site;
	}
	return NULL;
}

static char *diagnose_pairing(const struct catalog *catalog, const struct marker *marker)
{
	const struct record *start = marker_site(marker, "start"), *orphan = find_orphan(marker);
	bool endless = start && !marker_site(marker, "end");

	char *start_place __autofree = start && (orphan || endless) ? site_place(start) : NULL;
	char *orphan_place __autofree = orphan ? site_place(orphan) : NULL;
	const char *name = marker->name, *kind = orphan ? record_text(orphan, "kind") : "";

	if (start && orphan)
		return xasprintf("%s starts with a %s at %s, but its %s at %s takes a %s, so they cannot pair; use trace_mark_%s%s() there",
				 name, pairs_by(start), start_place, kind, orphan_place,
				 pairs_by(orphan), kind, key_suffix(start));
	if (endless)
		return xasprintf("%s starts at %s but has no end anywhere; add trace_mark_end%s(%s, %s, ...), or load the module that has it",
				 name, start_place, key_suffix(start), name, pairs_by(start));
	if (orphan && !has_near_miss(catalog, marker))
		return xasprintf("%s has its %s at %s but no start anywhere; add trace_mark_start%s(%s, ...), or load the module that has it",
				 name, kind, orphan_place, key_suffix(orphan), name);
	return NULL;
}

static char *describe_problem(const struct record *problem)
{
	char *place __autofree = site_place(problem);
	char *text __autofree = text_safe(record_text(problem, "text"));

	return xasprintf("%s at %s: %s", record_text(problem, "name"), place, text);
}

static char *describe_mismatch(const struct record *mismatch)
{
	char *text __autofree =
		xasprintf("%s has the format \"%s\", but probe %s of %s wants \"%s\" and is not called; make the argument types agree",
			  record_text(mismatch, "point"), record_text(mismatch, "format"),
			  record_text(mismatch, "probe"), record_text(mismatch, "module"),
			  record_text(mismatch, "probe_format"));

	return text_safe(text);
}

/* Mismatches are left out: they are another probe's affair, and no fault of the marker. */
static void find_faults(const struct catalog *catalog, const struct marker *marker,
			struct list *messages)
{
	char *pairing = diagnose_pairing(catalog, marker);
	const struct record *problem;

	list_for_each(problem, &marker->problems)
		list_add(messages, describe_problem(problem));
	if (pairing)
		list_add(messages, pairing);
}

void diagnose_marker(const struct catalog *catalog, const struct marker *marker,
		     struct list *messages)
{
	const struct record *mismatch;

	find_faults(catalog, marker, messages);
	list_for_each(mismatch, &marker->mismatches)
		list_add(messages, describe_mismatch(mismatch));
}

static void diagnose_module(char *directory, struct list *messages)
{
	char *taint __autofree = file_read("%s/taint", directory);

	if (taint && taint[strspn(taint, HARMLESS_TAINTS)])
		list_add(messages,
			 xasprintf("the kernel hides the markers of module %s, which has the taint %.*s; %s",
				   basename(directory), (int)strcspn(taint, "\n"), taint,
				   strchr(taint, 'P') ?
				   "it needs a MODULE_LICENSE() that is compatible with the GPL" :
				   "rebuild it for this kernel and load it without force"));
}

void diagnose_hidden_modules(struct list *messages)
{
	glob_t found;

	if (glob("/sys/module/*/sections/__tracepoints_ptrs", 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		diagnose_module(dirname(dirname(found.gl_pathv[i])), messages);
	globfree(&found);
}

/* Returns a pattern that is close to @glob and matches something, or NULL. */
static char *nearest_pattern(const struct catalog *catalog, const char *glob)
{
	size_t len = strcspn(glob, "*?["), best = MAX(2, len / 3) + 1;

	char *stem __autofree = xstrndup(glob, len);
	const struct marker *marker;
	char *nearest = NULL;

	list_for_each(marker, &catalog->markers.values) {
		/* With a wildcard, only the beginning of the name has to be close. */
		size_t name_len = strlen(marker->name);
		size_t longest = glob[len] ? MIN(len + 1, name_len) : name_len;
		size_t shortest = glob[len] ? MAX(len, 2) - 1 : name_len;

		for (size_t cut = longest; marker->sites.count && cut >= MAX(shortest, 1); cut--) {
			char *head __autofree = xstrndup(marker->name, cut);
			size_t distance = text_distance(stem, head);

			if (distance < best && distance < len) {
				best = distance;
				free(nearest);
				nearest = xasprintf("%s%s", head, glob[len] ? "*" : "");
			}
		}
	}
	return nearest;
}

static char *guess_pattern(const struct catalog *catalog, const char *glob)
{
	char *prefix __autofree = xasprintf("%s*", glob);
	char *part __autofree = xasprintf("*%s*", glob);
	const struct marker *marker;
	char *nearest;

	list_for_each(marker, &catalog->markers.values)
		if (marker_point_matches(marker, glob))
			return xstrdup(marker->name);
	if (catalog_matches(catalog, prefix))
		return xstrdup(prefix);
	nearest = nearest_pattern(catalog, glob);
	return nearest ?: catalog_matches(catalog, part) ? xstrdup(part) : NULL;
}

void diagnose_no_match(const struct catalog *catalog, const char *glob, const char *sequel)
{
	char *guess __autofree = NULL;
	char *text __autofree = NULL;
	struct list hidden = {};
	const char *message;

	if (!is_news(glob))
		return;
	guess = guess_pattern(catalog, glob);
	append(&text, "no marker matches '%s'; ", glob);
	if (guess)
		append(&text, "did you mean '%s'?", guess);
	else if (catalog_matches(catalog, "*"))
		append(&text, "'kmark list' shows those that exist");
	else
		append(&text, "none is loaded, so insmod a module that has some");
	if (!access(glob, F_OK))
		append(&text, "\n  That is also a file here. If the shell expanded a pattern, quote it.");
	diagnose_hidden_modules(&hidden);
	list_for_each(message, &hidden)
		append(&text, "\n  Note that %s.", message);
	list_clear(&hidden, free);
	note("%s%s%s", text, sequel ? "\n  " : "", sequel ?: "");
}

bool diagnose_faults(const struct catalog *catalog, const char *glob)
{
	const struct marker *marker;
	struct list messages = {};
	const char *message;
	bool any;

	list_for_each(marker, &catalog->markers.values)
		if (marker_concerns(marker, glob))
			find_faults(catalog, marker, &messages);
	list_for_each(message, &messages)
		if (is_news(message))
			note("%s", message);
	any = messages.count;
	list_clear(&messages, free);
	return any;
}

void diagnose_before_run(const struct options *options)
{
	struct catalog catalog;

	/* A command may well be about to load the markers, or their other ends. */
	if (options->command)
		return;
	catalog_load(&catalog);
	if (!diagnose_faults(&catalog, options->glob) && !catalog_matches(&catalog, options->glob))
		diagnose_no_match(&catalog, options->glob,
				  "Markers that load from now on will be measured.");
	catalog_clear(&catalog);
}

void diagnose_after_run(const struct options *options)
{
	struct catalog catalog;

	catalog_load(&catalog);
	diagnose_faults(&catalog, options->glob);
	catalog_clear(&catalog);
}

void diagnose_silence(const struct command *command, const struct options *options, bool matched)
{
	const char *glob = options->glob;
	struct catalog catalog;
	bool faulty;

	catalog_load(&catalog);
	faulty = diagnose_faults(&catalog, glob);
	matched |= catalog_matches(&catalog, glob);
	if (matched && options->command)
		note("'%s' exists but never fired; check that the command reaches the lines that this shows: kmark list '%s'",
		     glob, glob);
	else if (matched)
		note("'%s' exists but never fired; run its code while measuring: kmark %s '%s' -- COMMAND",
		     glob, command->name, glob);
	else if (!faulty)
		diagnose_no_match(&catalog, glob, NULL);
	catalog_clear(&catalog);
}
