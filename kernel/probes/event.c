// SPDX-License-Identifier: GPL-2.0
/*
 * Make an event for each point as its module comes. None is removed before we
 * leave: records outlive modules, and a removal makes ftrace wipe its buffers.
 */
#include <linux/hashtable.h>
#include <linux/perf_event.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#include "../proc.h"
#include "event.h"
#include "probes.h"

DEFINE_MUTEX(marker_events_mutex);
static LIST_HEAD(events);	/* known to tracefs */
static LIST_HEAD(new_events);	/* not yet */
static DEFINE_HASHTABLE(by_points, 10);
static DEFINE_HASHTABLE(by_name, 10);

static u32 name_hash(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

static bool name_is_taken(const char *system, const char *name)
{
	const struct marker_event *event;

	hash_for_each_possible(by_name, event, by_name, name_hash(name))
		if (!strcmp(event->tracepoint.name, name) && !strcmp(event->class.system, system))
			return true;
	/* A system's folder has these two files. */
	return !strcmp(name, "enable") || !strcmp(name, "filter");
}

static char *choose_name(const char *system, const char *wanted)
{
	char *name = kstrdup(wanted, GFP_KERNEL);
	int i;

	for (i = 2; name && name_is_taken(system, name); i++) {
		kfree(name);
		name = kasprintf(GFP_KERNEL, "%s__%d", wanted, i);
	}
	return name;
}

/*
 * trace_event_raw_init() would also search the print_fmt for pointers that may
 * dangle. We record none, and it takes the way that we print a %c for one.
 */
static int assign_id(struct trace_event_call *call)
{
	return register_trace_event(&call->event) ? 0 : -ENOSPC;
}

/* perf would let anybody count an event, and so arm its marker. A child inherits the leave. */
static int permit_perf(struct trace_event_call *call, struct perf_event *counter)
{
	return counter->parent || perfmon_capable() ? 0 : -EACCES;
}

static void free_event(struct marker_event *event)
{
	hash_del(&event->by_points);
	hash_del(&event->by_name);
	list_del(&event->node);
	marker_event_free_layout(event);
	kfree(event->call.print_fmt);
	kfree(event->tracepoint.name);
	kfree(event);
}

static struct marker_event *new_event(const struct marker_point *point,
				      const struct marker_point *start)
{
	bool whole = point->kind == MARKER_EVENT || point->kind == MARKER_END;
	struct marker_event *event = kzalloc(sizeof(*event), GFP_KERNEL);

	if (!event)
		return NULL;
	event->point = point;
	event->start = start;
	event->keyed = point->keyed;
	INIT_LIST_HEAD(&event->taps);
	INIT_LIST_HEAD(&event->claims);
	list_add_tail(&event->node, &new_events);

	event->class.system = whole ? "marker" : "marker_point";
	event->class.reg = marker_event_reg;
	event->class.raw_init = assign_id;
	INIT_LIST_HEAD(&event->class.fields);
	event->tracepoint.name = choose_name(event->class.system,
					     whole ? point->marker->name : point->name);
	event->call.class = &event->class;
	event->call.tp = &event->tracepoint;
	event->call.event.funcs = &marker_event_printer;
	event->call.perf_perm = permit_perf;
	/* BPF attaches to nothing else. */
	event->call.flags = TRACE_EVENT_FL_TRACEPOINT;
	if (event->tracepoint.name && !marker_event_lay_out(event))
		event->call.print_fmt = marker_event_print_fmt(event);
	if (!event->call.print_fmt) {
		free_event(event);
		return NULL;
	}
	hash_add(by_points, &event->by_points, (unsigned long)point);
	hash_add(by_name, &event->by_name, name_hash(event->tracepoint.name));
	return event;
}

static struct marker_event *find_or_new(const struct marker_point *point,
					const struct marker_point *start)
{
	struct marker_event *event;

	lockdep_assert_held(&marker_events_mutex);
	if (point->kind != MARKER_END)
		start = NULL;
	hash_for_each_possible(by_points, event, by_points, (unsigned long)point)
		if (event->point == point && event->start == start)
			return event;
	return new_event(point, start);
}

static int add_to_tracefs(void *unused)
{
	struct marker_event *event, *next;

	list_for_each_entry_safe(event, next, &new_events, node) {
		int err = trace_add_event_call(&event->call);

		if (err)
			return err;
		/* So that perf, triggers and event probes pin us while they refer to it. */
		event->call.module = THIS_MODULE;
		list_move_tail(&event->node, &events);
	}
	return 0;
}

static int publish(void)
{
	return list_empty(&new_events) ? 0 : marker_with_event_mutex(add_to_tracefs, NULL);
}

/* Return: the event that a hook with these points writes, which is in tracefs; or an error. */
struct marker_event *marker_event_get(const struct marker_point *point,
				      const struct marker_point *start)
{
	struct marker_event *event = find_or_new(point, start);
	int err = event ? publish() : -ENOMEM;

	return err ? ERR_PTR(err) : event;
}

static int note_point(const struct marker_point *point, const struct marker_point *start)
{
	return find_or_new(point, start) ? 0 : -ENOMEM;
}

static void discard(struct list_head *list)
{
	struct marker_event *event, *next;

	list_for_each_entry_safe(event, next, list, node)
		free_event(event);
}

/* Give every point that is loaded its event, and every session the events that it matches. */
static int update(void)
{
	int err;

	mutex_lock(&marker_events_mutex);
	err = marker_walk_points(note_point) ?: publish() ?: marker_event_sessions_update();
	/* Or they would stand in the way of every later module. */
	discard(&new_events);
	mutex_unlock(&marker_events_mutex);
	return err;
}

static int module_changed(struct notifier_block *nb, unsigned long state, void *data)
{
	const struct module *module = data;

	if (state != MODULE_STATE_COMING || !module->num_tracepoints)
		return NOTIFY_DONE;
	return notifier_from_errno(update());
}

/*
 * After the core's, and before the module's init. The tracepoint notifier would not
 * do: kernels differ in whether its mutex nests inside or outside event_mutex.
 */
static struct notifier_block module_nb = { .notifier_call = module_changed, .priority = -2 };

static int events_show(struct seq_file *m, void *unused)
{
	static const char *const kinds[] = {
		[MARKER_EVENT] = "event",
		[MARKER_START] = "start",
		[MARKER_STEP] = "step",
		[MARKER_END] = "interval",
	};
	const struct marker_event *event;

	mutex_lock(&marker_events_mutex);
	list_for_each_entry(event, &events, node) {
		const struct marker_point *point = event->point;

		seq_printf(m, "event name=%s kind=%s system=%s event=%s id=%d loaded=%d",
			   point->marker->name, kinds[point->kind], event->class.system,
			   event->tracepoint.name, event->call.event.type,
			   marker_point_is_loaded(point) &&
			   marker_point_is_loaded(event->start ?: point));
		marker_show_text(m, "format", (event->start ?: point)->format.text);
		if (event->start)
			marker_show_text(m, "end_format", point->format.text);
		seq_putc(m, '\n');
	}
	mutex_unlock(&marker_events_mutex);
	return 0;
}

static int remove_from_tracefs(void *unused)
{
	struct marker_event *event, *next;

	/* None is busy, since whatever uses one pins us. ftrace searches from the newest. */
	list_for_each_entry_safe_reverse(event, next, &events, node)
		if (!WARN_ON(trace_remove_event_call(&event->call)))
			free_event(event);
	return 0;
}

static void remove_events(void)
{
	unregister_module_notifier(&module_nb);
	mutex_lock(&marker_events_mutex);
	/* perf allocates before it calls us, and an exit cannot fail. */
	while (!list_empty(&events) && marker_with_event_mutex(remove_from_tracefs, NULL))
		schedule_timeout_uninterruptible(HZ / 10);
	discard(&new_events);
	mutex_unlock(&marker_events_mutex);
}

int marker_events_init(void)
{
	int err;

	register_module_notifier(&module_nb);
	/* Last the file through which a probe could outlive a failure here. */
	err = update() ?: marker_proc_add_single("events", events_show) ?:
	      marker_session_add("trace", &marker_trace_session);
	if (err)
		remove_events();
	return err;
}

void marker_events_exit(void)
{
	marker_proc_remove("trace");
	marker_proc_remove("events");
	remove_events();
}
