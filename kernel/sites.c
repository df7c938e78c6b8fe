// SPDX-License-Identifier: GPL-2.0
/* Find the sites in the kernel and in modules, as these come and go. */
#include <linux/ctype.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "core.h"
#include "format.h"
#include "interval.h"

/* A probe has a hook for each pair of a start and another point. */
#define MAX_START_POINTS	32

LIST_HEAD(marker_modules);

/* A site, and the strings that follow its tracepoint's name. */
struct site_text {
	struct marker_site *site;
	const char *name;
	const char *word;
	const char *format;
};

static __printf(3, 4) void add_problem(struct marker_module *owner, const struct site_text *text,
				       const char *format, ...)
{
	struct marker_problem *problem;
	va_list args;
	size_t size;

	va_start(args, format);
	size = vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);
	problem = kzalloc(struct_size(problem, text, size), GFP_KERNEL);
	if (!problem) {
		owner->error = -ENOMEM;
		return;
	}
	va_start(args, format);
	vsnprintf(problem->text, size, format, args);
	va_end(args);
	problem->name = text->name;
	problem->file = text->site ? text->site->file : "";
	problem->line = text->site ? text->site->line : 0;
	list_add_tail(&problem->node, &owner->problems);
}

/* A trace_mark() that meets all but one of the conditions for a cookie. */
static void note_near_miss(struct marker_module *owner, const struct site_text *text)
{
	bool pointer = text->site->first == MARKER_FIRST_LONG_POINTER;
	bool named = strstr(text->word, "cookie");
	const char *why = NULL;

	if (__marker_ends_with(text->name, "_start")) {
		if (pointer)
			why = "lacks the word cookie; to start an interval, pass &cookie";
		else if (named)
			why = "is not a long *; to start an interval, declare long cookie and pass &cookie";
	} else if (__marker_ends_with(text->name, "_end")) {
		if (named)
			why = "is not a long; to end an interval, declare long cookie and pass cookie";
	} else if (pointer && named) {
		why = "looks like a cookie, but a name must end in _start to start an interval";
	}
	if (why)
		add_problem(owner, text, "a plain event: its first argument, %s, %s", text->word, why);
}

static bool is_name(const char *name)
{
	size_t len = 0;

	while (isascii(name[len]) && (isalnum(name[len]) || name[len] == '_'))
		len++;
	return len && len <= MARKER_NAME_MAX && !name[len];
}

static bool has_too_many_starts(const struct marker_point *start)
{
	const struct marker_point *point;
	int others = 0;

	marker_for_each_live_point(point, start->marker)
		others += point != start && point->kind == MARKER_START;
	return others >= MAX_START_POINTS;
}

/* Return: the site's point, NULL if it has a problem instead, or an error. */
static struct marker_point *site_point(struct marker_module *owner, const struct site_text *text)
{
	const struct marker_site *site = text->site;
	struct marker_field fields[MARKER_MAX_ARGS];
	size_t name_len = strlen(text->name), len;
	const char *written = text->format, *why;
	unsigned int nargs = site->nargs;
	enum marker_kind kind = site->kind;
	struct marker_point *point = NULL;
	struct marker_format format;
	char *trimmed;

	if (kind == MARKER_EVENT) {
		kind = __marker_plain_kind(text->name, text->word, site->first);
		if (kind == MARKER_EVENT) {
			note_near_miss(owner, text);
		} else {
			name_len -= 1 + strlen(marker_kind_name(kind));
			written = marker_format_skip_cookie(written);
			nargs--;
		}
	}

	len = strlen(written);
	trimmed = kstrndup(written, len - (len && written[len - 1] == '\n'), GFP_KERNEL);
	if (!trimmed)
		return ERR_PTR(-ENOMEM);
	why = marker_format_parse(&format, trimmed, fields);
	if (!why && format.nr_args != nargs)
		why = "the format and the arguments differ in number";
	if (!is_name(text->name) || (kind == MARKER_STEP && !is_name(text->word)))
		why = "a name is up to " __stringify(MARKER_NAME_MAX) " letters, digits and underscores";
	if (!why) {
		point = marker_point_get(text->name, name_len, kind, site->keyed, text->word, &format);
		if (!point)
			point = ERR_PTR(-ENOMEM);
		else if (kind == MARKER_START && has_too_many_starts(point))
			why = "a name can start in up to " __stringify(MAX_START_POINTS) " formats";
	}
	kfree(trimmed);
	if (!why)
		return point;
	add_problem(owner, text, "ignored: %s", why);
	return NULL;
}

static struct marker_site *tracepoint_site(struct tracepoint *tp)
{
	return str_has_prefix(tp->name, MARKER_LAYOUT) ?
		container_of(tp, struct marker_site, tp) : NULL;
}

/* Forget what an earlier marker.ko left. */
static void reset_site(struct tracepoint *tp, void *data)
{
	struct marker_site *site = tracepoint_site(tp);

	if (site)
		site->source = NULL;
}

static void add_site(struct tracepoint *tp, void *data)
{
	struct site_text text = { .site = tracepoint_site(tp) };
	struct marker_module *owner = data;
	struct marker_source *source;
	struct marker_point *point;

	if (owner->error || !str_has_prefix(tp->name, MARKER_PREFIX))
		return;
	text.name = strrchr(tp->name, ':') + 1;
	if (!text.site) {
		add_problem(owner, &text, "ignored: built with another version of marker.h; rebuild it");
		return;
	}
	if (text.site->source)
		return;
	text.site->source = ERR_PTR(-EINVAL);	/* seen, should inlining list it again */
	text.word = text.name + strlen(text.name) + 1;
	text.format = text.word + strlen(text.word) + 1;

	point = site_point(owner, &text);
	if (!point)
		return;
	source = IS_ERR(point) ? NULL :
		 marker_source_get(point, marker_owner_name(owner->module), text.site->file);
	if (!source) {
		owner->error = -ENOMEM;
		return;
	}
	source->line = text.site->line;
	source->site = text.site;
	source->idle = text.site->fire;
	text.site->source = source;
	list_add_tail(&source->module_node, &owner->sources);
	point->marker->pending = true;
}

static void visit_sites(struct marker_module *owner, void (*fn)(struct tracepoint *, void *))
{
	struct module *module = owner->module;
	unsigned int i;

	if (!module)
		for_each_kernel_tracepoint(fn, owner);
	for (i = 0; module && i < module->num_tracepoints; i++)
		fn(tracepoint_ptr_deref(&module->tracepoints_ptrs[i]), owner);
}

static void add_module(struct module *module)
{
	/* The tracepoint notifier cannot fail, so an error needs this to wait in. */
	struct marker_module *owner = kzalloc(sizeof(*owner), GFP_KERNEL | __GFP_NOFAIL);
	struct marker_source *source;

	owner->module = module;
	INIT_LIST_HEAD(&owner->sources);
	INIT_LIST_HEAD(&owner->problems);

	mutex_lock(&marker_mutex);
	list_add_tail(&owner->node, &marker_modules);
	visit_sites(owner, reset_site);
	visit_sites(owner, add_site);
	list_for_each_entry(source, &owner->sources, module_node) {
		struct marker *marker = source->point->marker;

		if (marker->pending && !owner->error)
			owner->error = marker_attach_all(marker);
		marker->pending = false;
	}
	mutex_unlock(&marker_mutex);
}

static struct marker_module *find_owner(const struct module *module)
{
	struct marker_module *owner;

	list_for_each_entry(owner, &marker_modules, node)
		if (owner->module == module)
			return owner;
	return NULL;
}

/* Its code no longer runs, or marker.ko is leaving and has disarmed everything. */
static void remove_module(const struct module *module)
{
	struct marker_problem *problem, *next;
	struct marker_source *source;
	struct marker_module *owner;
	bool measured = false;

	mutex_lock(&marker_mutex);
	owner = find_owner(module);
	list_for_each_entry(source, &owner->sources, module_node) {
		measured |= source->point->marker->measured;
		WRITE_ONCE(source->site->fire, source->idle);
		marker_source_put(source);
	}
	if (measured)
		marker_abandon_orphans();
	list_for_each_entry_safe(problem, next, &owner->problems, node)
		kfree(problem);
	list_del(&owner->node);
	mutex_unlock(&marker_mutex);
	kfree(owner);
}

static int tracepoints_changed(struct notifier_block *nb, unsigned long state, void *data)
{
	const struct tp_module *tp_module = data;

	if (state == MODULE_STATE_COMING)
		add_module(tp_module->mod);
	else if (state == MODULE_STATE_GOING)
		remove_module(tp_module->mod);
	return NOTIFY_OK;
}

/* Return: the error that @module's sites met; with NULL, the first that any met. */
static int first_error(const struct module *module)
{
	const struct marker_module *owner;
	int err = 0;

	mutex_lock(&marker_mutex);
	list_for_each_entry(owner, &marker_modules, node)
		if (!err && (!module || owner->module == module))
			err = owner->error;
	mutex_unlock(&marker_mutex);
	return err;
}

static int module_changed(struct notifier_block *nb, unsigned long state, void *module)
{
	if (state == MODULE_STATE_GOING)
		marker_unregister_strays(module);
	/* Better no module than one whose markers are silently not measured. */
	return state == MODULE_STATE_COMING ? notifier_from_errno(first_error(module)) : NOTIFY_OK;
}

static struct notifier_block tracepoint_nb = { .notifier_call = tracepoints_changed };

/* After the tracepoint code's own notifier, which calls the one above. */
static struct notifier_block module_nb = { .notifier_call = module_changed, .priority = -1 };

int marker_sites_init(void)
{
	int err;

	/* Neither call can fail for a block that is not yet registered. */
	register_module_notifier(&module_nb);
	add_module(NULL);
	register_tracepoint_module_notifier(&tracepoint_nb);
	err = first_error(NULL);
	if (err)
		marker_sites_exit();
	return err;
}

void marker_sites_exit(void)
{
	unregister_tracepoint_module_notifier(&tracepoint_nb);
	remove_module(NULL);
	unregister_module_notifier(&module_nb);
	marker_names_free();
}
