// SPDX-License-Identifier: GPL-2.0
/* Enabling an event, in an instance or for perf, registers a probe that writes it there. */
#include <linux/slab.h>

#include "event.h"

struct tap {
	struct marker_probe probe;
	struct event_writer writer;
	struct list_head node;
};

/* Who is enabling an event for a session, which brings its own probe. */
static struct task_struct *claimant;

static int tap_connect(struct marker_hook *hook)
{
	struct event_writer *writer = &container_of(hook->link->probe, struct tap, probe)->writer;
	const struct marker_event *event = writer->event;
	const struct marker_point *start = event->point->kind == MARKER_START ? event->point :
					   event->start;

	if (start && hook->start != start)
		return MARKER_SKIP;
	if (hook->point == event->point) {
		if (writer->file)
			marker_event_hook_ftrace(hook, writer);
		else
			marker_event_hook_perf(hook, writer);
		return 0;
	}
	/* Without its start's hook there would be no interval. */
	return hook->point == hook->start ? 0 : MARKER_SKIP;
}

/* These only tell the core which hooks to offer; connect() sets the real callbacks. */
void marker_event_any_hit(const struct marker_hook *hook, const u64 *args)
{
}

void marker_event_any_time(const struct marker_hook *hook, const struct marker_interval *interval,
			   const u64 *args, u64 ns)
{
}

static int add_tap(struct marker_event *event, struct trace_event_file *file)
{
	enum marker_kind kind = event->point->kind;
	struct tap *tap = kzalloc(sizeof(*tap), GFP_KERNEL);
	int err;

	if (!tap)
		return -ENOMEM;
	tap->writer = (struct event_writer){ .file = file, .event = event, .where = BOUND_ACCEPT };
	tap->probe = (struct marker_probe){
		.name = file ? "ftrace" : "perf",
		.pattern = event->point->marker->name,
		.only = event->point->marker,
		.hit = kind == MARKER_EVENT ? marker_event_any_hit : NULL,
		.step = kind == MARKER_STEP ? marker_event_any_time : NULL,
		.end = kind == MARKER_EVENT ? NULL : marker_event_any_time,
		.connect = tap_connect,
	};
	err = marker_probe_register(&tap->probe);
	if (err)
		kfree(tap);
	else
		list_add(&tap->node, &event->taps);
	return err;
}

static void remove_tap(struct marker_event *event, const struct trace_event_file *file)
{
	struct tap *tap;

	list_for_each_entry(tap, &event->taps, node) {
		if (tap->writer.file != file)
			continue;
		marker_probe_unregister(&tap->probe);
		list_del(&tap->node);
		kfree(tap);
		return;
	}
}

/* For the types that matter, event_mutex is held, and @file is NULL for perf. */
int marker_event_reg(struct trace_event_call *call, enum trace_reg type, void *file)
{
	struct marker_event *event = container_of(call, struct marker_event, call);
	int err;

	switch (type) {
	case TRACE_REG_REGISTER:
	case TRACE_REG_PERF_REGISTER:
		if (!try_module_get(THIS_MODULE))
			return -ENODEV;
		err = READ_ONCE(claimant) == current ? 0 : add_tap(event, file);
		if (err)
			module_put(THIS_MODULE);
		return err;
	case TRACE_REG_UNREGISTER:
	case TRACE_REG_PERF_UNREGISTER:
		remove_tap(event, file);
		/* Our exit cannot overtake this: it waits for event_mutex. */
		module_put(THIS_MODULE);
		return 0;
	default:
		return 0;
	}
}

/*
 * Enable @event in a session's instance with no tap, or disable it again. The
 * session could write to it regardless, but only an event that is enabled makes
 * ftrace save the names of threads.
 */
int marker_event_claim(struct marker_event *event, struct trace_array *instance, bool claim)
{
	const char *system = event->class.system, *name = event->tracepoint.name;
	int err;

	lockdep_assert_held(&marker_events_mutex);
	/* With a tap as well, each record would be written twice. */
	err = trace_array_set_clr_event(instance, system, name, false);
	if (err || !claim)
		return err;
	WRITE_ONCE(claimant, current);
	err = trace_array_set_clr_event(instance, system, name, true);
	WRITE_ONCE(claimant, NULL);
	return err;
}
