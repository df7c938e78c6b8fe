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
	struct event_claim claim;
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

static void note_file(struct trace_event_file *file)
{
	if (file->event_call->event.funcs == &marker_event_printer)
		container_of(file->event_call, struct marker_event, call)->found = file;
}

/*
 * Linux finds an event's file only by searching all of an instance's for its name.
 * So ask for one, and go round their list from there. Its head lies within the
 * instance, and is told from a file by what stands in the place of ->tr.
 */
static int note_files(void *data)
{
	struct trace_event_file *first = data, *file;

	note_file(first);
	list_for_each_entry(file, &first->list, list)
		if (data_race(file->tr) == first->tr)	/* the instance's, at the head */
			note_file(file);
	return 0;
}

/* Give each of @outlets its event, and set that event's @found. */
static int find_files(struct trace_session *trace, struct list_head *outlets)
{
	struct marker_event *event = NULL;
	struct trace_event_file *file;
	struct outlet *outlet;

	list_for_each_entry(outlet, outlets, node) {
		event = marker_event_get(outlet->point, outlet->start);
		if (IS_ERR(event))
			return PTR_ERR(event);
		event->found = NULL;
		outlet->writer.event = event;
	}
	if (!event)
		return 0;
	file = trace_get_event_file(trace->instance, event->class.system, event->tracepoint.name);
	if (IS_ERR(file))
		return 0;
	/* It lasts as long as the instance and the event. */
	trace_put_event_file(file);
	return marker_with_event_mutex(note_files, file);
}

static int open_outlet(struct trace_session *trace, struct outlet *outlet)
{
	struct marker_event *event = outlet->writer.event;
	int err;

	/* Short of memory, tracefs adds an event without its file, and reports success. */
	if (!event->found)
		return -ENOMEM;
	outlet->claim = (struct event_claim){ .file = event->found };
	marker_event_claim(event, &outlet->claim);
	/*
	 * Only if one of its events is enabled does ftrace save the names of threads,
	 * and wipe the instance of our records when our events go.
	 */
	err = list_empty(&trace->outlets) ? marker_event_enable_claimed(event, &outlet->claim) : 0;
	if (err) {
		marker_event_release(event, &outlet->claim);
		return err;
	}
	list_move_tail(&outlet->node, &trace->outlets);
	/* Pairs with the acquire in file_to_write(). */
	smp_store_release(&outlet->writer.file, event->found);
	return 0;
}

static int open_outlets(struct trace_session *trace)
{
	struct outlet *outlet, *next;
	LIST_HEAD(due);
	int err;

	mutex_lock(&trace->session.lock);
	/* What kept one module from loading must not fail the next. */
	list_for_each_entry_safe(outlet, next, &trace->waiting, node)
		if (marker_point_is_loaded(outlet->point) &&
		    marker_point_is_loaded(outlet->start ?: outlet->point))
			list_move_tail(&outlet->node, &due);
	mutex_unlock(&trace->session.lock);

	err = find_files(trace, &due);
	while (!err && !list_empty(&due))
		err = open_outlet(trace, list_first_entry(&due, struct outlet, node));

	mutex_lock(&trace->session.lock);
	list_splice(&due, &trace->waiting);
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

/* Each would write what the other does, and the first to stop would end the saving of names. */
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
		marker_event_release(outlet->writer.event, &outlet->claim);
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
	if (marker->interval)
		marker_show_counts(m, &counts);
	else
		seq_printf(m, " missed=%llu", counts.missed);
	seq_printf(m, " count=%llu", finished - min(filtered, finished));
	if (marker->interval)
		seq_printf(m, " open=%llu", marker_still_open(&counts, finished));
	seq_putc(m, '\n');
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
