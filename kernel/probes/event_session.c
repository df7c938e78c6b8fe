// SPDX-License-Identifier: GPL-2.0
/*
 * /proc/marker/trace: write all markers that match a pattern and a filter to an
 * ftrace instance, those that load later included, while the file is open.
 */
#include <linux/slab.h>

#include "../compat.h"
#include "../proc.h"
#include "event.h"

struct trace_session {
	struct marker_probe probe;
	char pattern[MARKER_PATTERN_MAX + 1];
	char instance[NAME_MAX + 1];
	bool steps;
	struct trace_array *array;	/* that instance, held */
	struct list_head node;
	struct list_head outlets;	/* those that have their event; under marker_events_mutex */

	struct mutex lock;	/* for the rest; inside marker.ko's mutex */
	struct list_head waiting;	/* the other outlets */
	struct list_head names;
	struct filter where;
	struct known_fields known;
};

/* One for each link. */
struct traced_name {
	const struct marker_link *link;
	struct event_counts __percpu *counts;
	struct list_head node;
};

/* One for each hook. A hook comes first: events cannot be made under marker.ko's mutex. */
struct outlet {
	struct event_writer writer;
	const struct marker_point *point;
	const struct marker_point *start;
	struct list_head node;
	struct bound_test tests[];
};

static LIST_HEAD(sessions);

static struct trace_session *link_session(const struct marker_link *link)
{
	return container_of(link->probe, struct trace_session, probe);
}

static int session_attach(struct marker_link *link)
{
	struct traced_name *name = kzalloc(sizeof(*name), GFP_KERNEL);
	struct trace_session *session = link_session(link);

	if (name)
		name->counts = alloc_percpu(struct event_counts);
	if (!name || !name->counts) {
		kfree(name);
		return -ENOMEM;
	}
	name->link = link;
	link->data = name;
	mutex_lock(&session->lock);
	list_add_tail(&name->node, &session->names);
	mutex_unlock(&session->lock);
	return 0;
}

static void session_detach(struct marker_link *link)
{
	struct traced_name *name = link->data;

	free_percpu(name->counts);
	kfree(name);
}

static int session_connect(struct marker_hook *hook)
{
	struct trace_session *session = link_session(hook->link);
	const struct traced_name *name = hook->link->data;
	enum marker_kind kind = hook->point->kind;
	bool whole = kind == MARKER_EVENT || kind == MARKER_END;
	int nr_tests = session->where.nr_tests;
	struct outlet *outlet = kzalloc(struct_size(outlet, tests, nr_tests), GFP_KERNEL);

	if (!outlet)
		return -ENOMEM;
	outlet->point = hook->point;
	outlet->start = hook->start;
	outlet->writer.where = nr_tests && whole ? outlet->tests : BOUND_ACCEPT;
	outlet->writer.counts = name->counts;
	/* Recordings are made to be shown and passed on. */
	outlet->writer.hashes_pointers = true;
	hook->data = outlet;
	hook->wants_cgroup = marker_filter_wants_cgroup(&session->where);

	mutex_lock(&session->lock);
	/* A start's filter is never run, but binding it tells which fields exist. */
	if (kind != MARKER_STEP) {
		marker_fields_learn(&session->known, hook);
		marker_filter_bind(outlet->tests, &session->where, hook);
	}
	if (whole || session->steps) {
		marker_event_hook_ftrace(hook, &outlet->writer);
		list_add_tail(&outlet->node, &session->waiting);
	}
	mutex_unlock(&session->lock);
	return 0;
}

static void session_disconnect(struct marker_hook *hook)
{
	kfree(container_of(hook->data, struct outlet, writer));
}

static int open_outlet(struct trace_session *session, struct outlet *outlet)
{
	struct marker_event *event = marker_event_get(outlet->point, outlet->start);
	struct trace_event_file *file;
	int err;

	if (IS_ERR(event))
		return PTR_ERR(event);
	file = trace_get_event_file(session->instance, event->class.system, event->tracepoint.name);
	/* Short of memory, tracefs adds an event without its file, and reports success. */
	if (IS_ERR(file))
		return -ENOMEM;
	/* It lasts as long as the instance and the event. */
	trace_put_event_file(file);
	err = marker_event_claim(event, session->array, true);
	if (err)
		return err;
	outlet->writer.event = event;
	/* Pairs with the acquire in file_to_write(). */
	smp_store_release(&outlet->writer.file, file);
	return 0;
}

static int open_outlets(struct trace_session *session)
{
	struct outlet *outlet, *next;
	LIST_HEAD(waiting);
	int err = 0;

	mutex_lock(&session->lock);
	list_splice_init(&session->waiting, &waiting);
	mutex_unlock(&session->lock);
	list_for_each_entry_safe(outlet, next, &waiting, node) {
		/* What kept one module from loading must not fail the next. */
		if (!marker_point_is_loaded(outlet->point) ||
		    !marker_point_is_loaded(outlet->start ?: outlet->point))
			continue;
		err = open_outlet(session, outlet);
		if (err)
			break;
		list_move_tail(&outlet->node, &session->outlets);
	}
	mutex_lock(&session->lock);
	list_splice(&waiting, &session->waiting);
	mutex_unlock(&session->lock);
	return err;
}

/* A module has come, and its init is yet to run. */
int marker_event_sessions_update(void)
{
	struct trace_session *session;
	int err = 0;

	lockdep_assert_held(&marker_events_mutex);
	list_for_each_entry(session, &sessions, node)
		err = err ?: open_outlets(session);
	return err;
}

static int hold_instance(struct trace_session *session, struct line *line, struct word name)
{
	strscpy(session->instance, name.text, min_t(size_t, name.len + 1, sizeof(session->instance)));
	/* Asking for the instance itself would make one of a misspelt name. */
	if (trace_get_event_file(session->instance, "", "") == ERR_PTR(-ENOENT))
		return line_refuse(line, name.text, "tracefs has no instance '%s'; make it with mkdir",
				   session->instance);
	session->array = marker_trace_array_get(session->instance);
	return session->array ? 0 : -ENOMEM;
}

static int parse(struct trace_session *session, struct line *line)
{
	int err = marker_line_pattern(line, session->pattern);
	struct word word;

	while (!err && (word = marker_line_word(line)).len) {
		if (!session->array && marker_word_option(&word, "instance="))
			err = hold_instance(session, line, word);
		else if (marker_word_is(word, "steps"))
			session->steps = true;
		else if (marker_word_is(word, "where"))
			err = marker_filter_parse(line, &session->where);
		else
			err = line_refuse(line, word.text, "expected one instance=, steps or where");
	}
	if (!err && !session->array)
		err = line_refuse(line, line->at, "expected instance=NAME, before any where");
	return err ?: marker_filter_resolve(&session->where, line->error);
}

/* The first to stop would disable the events of the other. */
static int check_instance_is_free(const struct trace_session *session, struct line_error *error)
{
	const struct trace_session *other;

	list_for_each_entry(other, &sessions, node)
		if (other->array == session->array)
			return marker_refuse(error, 0, "the instance '%s' already has a session",
					     session->instance);
	return 0;
}

static int check_fields(struct trace_session *session, struct line_error *error)
{
	int err;

	mutex_lock(&session->lock);
	err = marker_filter_check(&session->where, &session->known, error);
	mutex_unlock(&session->lock);
	return err;
}

static void session_stop(void *data)
{
	struct trace_session *session = data;
	struct outlet *outlet;

	marker_probe_stop(&session->probe);
	mutex_lock(&marker_events_mutex);
	list_del_init(&session->node);
	list_for_each_entry(outlet, &session->outlets, node)
		marker_event_claim(outlet->writer.event, session->array, false);
	INIT_LIST_HEAD(&session->outlets);
	mutex_unlock(&marker_events_mutex);
}

static void session_free(void *data)
{
	struct trace_session *session = data;

	session_stop(session);
	marker_probe_unregister(&session->probe);
	trace_array_put(session->array);
	kvfree(session);
}

static int start(struct trace_session *session, struct line_error *error)
{
	int err;

	session->probe = (struct marker_probe){
		.name = "trace",
		.pattern = session->pattern,
		.hit = marker_event_any_hit,
		.step = session->steps ? marker_event_any_time : NULL,
		.end = marker_event_any_time,
		.attach = session_attach,
		.detach = session_detach,
		.connect = session_connect,
		.disconnect = session_disconnect,
	};
	mutex_lock(&marker_events_mutex);
	err = check_instance_is_free(session, error) ?: marker_probe_register(&session->probe) ?:
	      check_fields(session, error) ?: open_outlets(session);
	if (!err)
		list_add_tail(&session->node, &sessions);
	mutex_unlock(&marker_events_mutex);
	return err;
}

static void *session_start(struct line *line)
{
	struct trace_session *session = kvzalloc(sizeof(*session), GFP_KERNEL);
	int err;

	if (!session)
		return ERR_PTR(-ENOMEM);
	mutex_init(&session->lock);
	INIT_LIST_HEAD(&session->node);
	INIT_LIST_HEAD(&session->outlets);
	INIT_LIST_HEAD(&session->waiting);
	INIT_LIST_HEAD(&session->names);
	err = parse(session, line) ?: start(session, line->error);
	if (!err)
		return session;
	session_free(session);
	return ERR_PTR(err);
}

static void show_name(struct seq_file *m, const struct traced_name *name)
{
	const struct marker *marker = name->link->marker;
	struct event_counts ours = {};
	struct marker_counts counts;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		ours.filtered += READ_ONCE(per_cpu_ptr(name->counts, cpu)->filtered);
		ours.finished += READ_ONCE(per_cpu_ptr(name->counts, cpu)->finished);
		ours.refused += READ_ONCE(per_cpu_ptr(name->counts, cpu)->refused);
	}
	/* After ours, so that whatever has finished has also started. */
	marker_link_counts(name->link, &counts);
	seq_printf(m, "%s name=%s", marker->interval ? "interval" : "event", marker->name);
	seq_printf(m, " filtered=%llu refused=%llu", ours.filtered, ours.refused);
	if (marker->interval) {
		marker_show_counts(m, &counts);
		seq_printf(m, " count=%llu open=%llu\n", ours.finished - min(ours.filtered, ours.finished),
			   counts.started - ours.finished - counts.dropped - marker_abandoned(&counts));
	} else {
		seq_printf(m, " missed=%llu\n", counts.missed);
	}
}

static int session_show(struct seq_file *m, void *data)
{
	struct trace_session *session = data;
	const struct traced_name *name;
	struct line_error error;

	if (check_fields(session, &error))
		marker_show_error(m, "warning", &error);
	mutex_lock(&session->lock);
	list_for_each_entry(name, &session->names, node)
		show_name(m, name);
	mutex_unlock(&session->lock);
	return 0;
}

const struct session_ops marker_trace_session = {
	.start = session_start,
	.stop = session_stop,
	.show = session_show,
	.free = session_free,
};
