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
	struct session session;
	char instance[NAME_MAX + 1];
	bool steps;
	struct trace_array *array;	/* that instance, held */
	struct list_head node;
	struct list_head outlets;	/* those that have their event; under marker_events_mutex */
	struct list_head waiting;	/* the others; under the session's lock */
};

#define to_trace(pointer) container_of(pointer, struct trace_session, session)

struct traced_name {
	struct session_name common;
	struct event_counts __percpu *counts;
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

static int trace_attach(struct marker_link *link)
{
	struct traced_name *name = kzalloc(sizeof(*name), GFP_KERNEL);

	if (name)
		name->counts = alloc_percpu(struct event_counts);
	if (!name || !name->counts) {
		kfree(name);
		return -ENOMEM;
	}
	marker_session_add_name(link, &name->common);
	return 0;
}

static void trace_detach(struct marker_link *link)
{
	struct traced_name *name = link->data;

	free_percpu(name->counts);
	kfree(name);
}

static int trace_connect(struct marker_hook *hook)
{
	struct trace_session *trace = link_session(hook->link, struct trace_session);
	const struct traced_name *name = hook->link->data;
	enum marker_kind kind = hook->point->kind;
	bool whole = kind == MARKER_EVENT || kind == MARKER_END;
	int nr_tests = trace->session.where.nr_tests;
	struct outlet *outlet = kzalloc(struct_size(outlet, tests, nr_tests), GFP_KERNEL);

	if (!outlet)
		return -ENOMEM;
	outlet->point = hook->point;
	outlet->start = hook->start;
	outlet->writer.where = BOUND_ACCEPT;
	outlet->writer.counts = name->counts;
	/* Recordings are made to be shown and passed on. */
	outlet->writer.hashes_pointers = true;
	hook->data = outlet;
	if (whole)
		outlet->writer.where = marker_session_bind(hook, outlet->tests);
	else if (kind == MARKER_START)
		marker_session_bind(hook, outlet->tests);
	if (!whole && !trace->steps)
		return 0;

	marker_event_hook_ftrace(hook, &outlet->writer);
	mutex_lock(&trace->session.lock);
	list_add_tail(&outlet->node, &trace->waiting);
	mutex_unlock(&trace->session.lock);
	return 0;
}

static void trace_disconnect(struct marker_hook *hook)
{
	kfree(container_of(hook->data, struct outlet, writer));
}

static int open_outlet(struct trace_session *trace, struct outlet *outlet)
{
	struct marker_event *event = marker_event_get(outlet->point, outlet->start);
	struct trace_event_file *file;
	int err;

	if (IS_ERR(event))
		return PTR_ERR(event);
	file = trace_get_event_file(trace->instance, event->class.system, event->tracepoint.name);
	/* Short of memory, tracefs adds an event without its file, and reports success. */
	if (IS_ERR(file))
		return -ENOMEM;
	/* It lasts as long as the instance and the event. */
	trace_put_event_file(file);
	err = marker_event_claim(event, trace->array, true);
	if (err)
		return err;
	outlet->writer.event = event;
	/* Pairs with the acquire in file_to_write(). */
	smp_store_release(&outlet->writer.file, file);
	return 0;
}

static int open_outlets(struct trace_session *trace)
{
	struct outlet *outlet, *next;
	LIST_HEAD(waiting);
	int err = 0;

	mutex_lock(&trace->session.lock);
	list_splice_init(&trace->waiting, &waiting);
	mutex_unlock(&trace->session.lock);
	list_for_each_entry_safe(outlet, next, &waiting, node) {
		/* What kept one module from loading must not fail the next. */
		if (!marker_point_is_loaded(outlet->point) ||
		    !marker_point_is_loaded(outlet->start ?: outlet->point))
			continue;
		err = open_outlet(trace, outlet);
		if (err)
			break;
		list_move_tail(&outlet->node, &trace->outlets);
	}
	mutex_lock(&trace->session.lock);
	list_splice(&waiting, &trace->waiting);
	mutex_unlock(&trace->session.lock);
	return err;
}

/* A module has come, and its init is yet to run. */
int marker_event_sessions_update(void)
{
	struct trace_session *trace;
	int err = 0;

	lockdep_assert_held(&marker_events_mutex);
	list_for_each_entry(trace, &sessions, node)
		err = err ?: open_outlets(trace);
	return err;
}

static int hold_instance(struct trace_session *trace, struct line *line, struct word name)
{
	strscpy(trace->instance, name.text, min_t(size_t, name.len + 1, sizeof(trace->instance)));
	/* Asking for the instance itself would make one of a misspelt name. */
	if (trace_get_event_file(trace->instance, "", "") == ERR_PTR(-ENOENT))
		return line_refuse(line, name.text, "tracefs has no instance '%s'; make it with mkdir",
				   trace->instance);
	trace->array = marker_trace_array_get(trace->instance);
	return trace->array ? 0 : -ENOMEM;
}

static int parse(struct trace_session *trace, struct line *line)
{
	struct word word;
	int err = 0;

	while (!err && (word = marker_line_word(line)).len) {
		if (!trace->array && marker_word_option(&word, "instance="))
			err = hold_instance(trace, line, word);
		else if (marker_word_is(word, "steps"))
			trace->steps = true;
		else if (marker_word_is(word, "where"))
			err = marker_filter_parse(line, &trace->session.where);
		else
			err = line_refuse(line, word.text, "expected one instance=, steps or where");
	}
	if (!err && !trace->array)
		err = line_refuse(line, line->at, "expected instance=NAME, before any where");
	return err;
}

/* The first to stop would disable the events of the other. */
static int check_instance_is_free(const struct trace_session *trace, struct line_error *error)
{
	const struct trace_session *other;

	list_for_each_entry(other, &sessions, node)
		if (other->array == trace->array)
			return marker_refuse(error, 0, "the instance '%s' already has a session",
					     trace->instance);
	return 0;
}

static void trace_stop(struct session *session)
{
	struct trace_session *trace = to_trace(session);
	struct outlet *outlet;

	marker_probe_stop(&session->probe);
	mutex_lock(&marker_events_mutex);
	list_del_init(&trace->node);
	list_for_each_entry(outlet, &trace->outlets, node)
		marker_event_claim(outlet->writer.event, trace->array, false);
	INIT_LIST_HEAD(&trace->outlets);
	mutex_unlock(&marker_events_mutex);
}

static void trace_free(struct session *session)
{
	trace_array_put(to_trace(session)->array);
}

static int trace_start(struct session *session, struct line *line)
{
	struct trace_session *trace = to_trace(session);
	int err;

	INIT_LIST_HEAD(&trace->node);
	INIT_LIST_HEAD(&trace->outlets);
	INIT_LIST_HEAD(&trace->waiting);
	err = parse(trace, line);
	if (err)
		return err;

	session->probe = (struct marker_probe){
		.name = "trace",
		.hit = marker_event_any_hit,
		.step = trace->steps ? marker_event_any_time : NULL,
		.end = marker_event_any_time,
		.attach = trace_attach,
		.detach = trace_detach,
		.connect = trace_connect,
		.disconnect = trace_disconnect,
	};
	mutex_lock(&marker_events_mutex);
	err = check_instance_is_free(trace, line->error) ?:
	      marker_session_attach(session, line->error) ?: open_outlets(trace);
	if (!err)
		list_add_tail(&trace->node, &sessions);
	mutex_unlock(&marker_events_mutex);
	return err;
}

static void show_name(struct seq_file *m, const struct traced_name *name)
{
	const struct marker *marker = name->common.link->marker;
	u64 filtered = marker_sum_cpus(name->counts->filtered);
	u64 finished = marker_sum_cpus(name->counts->finished);
	struct marker_counts counts;

	marker_link_counts(name->common.link, &counts);
	seq_printf(m, "%s name=%s", marker->interval ? "interval" : "event", marker->name);
	seq_printf(m, " filtered=%llu refused=%llu", filtered, marker_sum_cpus(name->counts->refused));
	if (marker->interval) {
		marker_show_counts(m, &counts);
		seq_printf(m, " count=%llu open=%llu\n", finished - min(filtered, finished),
			   marker_still_open(&counts, finished));
	} else {
		seq_printf(m, " missed=%llu\n", counts.missed);
	}
}

static int trace_show(struct seq_file *m, struct session *session)
{
	const struct traced_name *name;

	list_for_each_entry(name, &session->names, common.node)
		show_name(m, name);
	return 0;
}

const struct session_ops marker_trace_session = {
	.size = sizeof(struct trace_session),
	.start = trace_start,
	.stop = trace_stop,
	.show = trace_show,
	.free = trace_free,
};
