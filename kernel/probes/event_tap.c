// SPDX-License-Identifier: GPL-2.0
/*
 * Enabling an event, in an instance or for perf, makes a tap: a probe that writes
 * it there. While a session has claimed the event in that instance, and writes
 * it with a probe of its own, the tap is not registered.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/slab.h>

#include "event.h"

struct tap {
	struct marker_probe probe;
	struct event_writer writer;
	bool registered;
	struct list_head node;
};

/* It is cheaper to count than to ask whether to. */
static DEFINE_PER_CPU(struct event_counts, unread);

/* Nests inside event_mutex. */
static DEFINE_MUTEX(taps_lock);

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

static int register_tap(struct tap *tap)
{
	const struct marker_point *point = tap->writer.event->point;
	int err;

	tap->probe = (struct marker_probe){
		.name = tap->writer.file ? "ftrace" : "perf",
		.pattern = point->marker->name,
		.only = point->marker,
		.hit = point->kind == MARKER_EVENT ? marker_event_any_hit : NULL,
		.step = point->kind == MARKER_STEP ? marker_event_any_time : NULL,
		.end = point->kind == MARKER_EVENT ? NULL : marker_event_any_time,
		.connect = tap_connect,
	};
	err = marker_probe_register(&tap->probe);
	tap->registered = !err;
	return err;
}

static void unregister_tap(struct tap *tap)
{
	if (tap && tap->registered) {
		marker_probe_unregister(&tap->probe);
		tap->registered = false;
	}
}

static struct tap *find_tap(const struct marker_event *event, const struct trace_event_file *file)
{
	struct tap *tap;

	list_for_each_entry(tap, &event->taps, node)
		if (tap->writer.file == file)
			return tap;
	return NULL;
}

static struct event_claim *find_claim(const struct marker_event *event,
				      const struct trace_event_file *file)
{
	struct event_claim *claim;

	list_for_each_entry(claim, &event->claims, node)
		if (claim->file == file)
			return claim;
	return NULL;
}

/* ftrace would discard the session's records of an event that has only a trigger. */
static void enable_softly(struct event_claim *claim)
{
	if (test_and_clear_bit(EVENT_FILE_FL_SOFT_DISABLED_BIT, &claim->file->flags))
		WRITE_ONCE(claim->has_enabled, true);
}

static int add_tap(struct marker_event *event, struct trace_event_file *file)
{
	struct event_claim *claim = find_claim(event, file);
	struct tap *tap = kzalloc(sizeof(*tap), GFP_KERNEL);
	int err = 0;

	if (!tap)
		return -ENOMEM;
	tap->writer = (struct event_writer){ file, event, BOUND_ACCEPT, &unread };
	if (claim)
		enable_softly(claim);
	else
		err = register_tap(tap);
	if (err)
		kfree(tap);
	else
		list_add(&tap->node, &event->taps);
	return err;
}

static void remove_tap(struct tap *tap)
{
	if (!tap)
		return;
	unregister_tap(tap);
	list_del(&tap->node);
	kfree(tap);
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
		mutex_lock(&taps_lock);
		err = add_tap(event, file);
		mutex_unlock(&taps_lock);
		if (err)
			module_put(THIS_MODULE);
		return err;
	case TRACE_REG_UNREGISTER:
	case TRACE_REG_PERF_UNREGISTER:
		mutex_lock(&taps_lock);
		remove_tap(find_tap(event, file));
		mutex_unlock(&taps_lock);
		/* Our exit cannot overtake this: it waits for event_mutex. */
		module_put(THIS_MODULE);
		return 0;
	default:
		return 0;
	}
}

void marker_event_claim(struct marker_event *event, struct event_claim *claim)
{
	mutex_lock(&taps_lock);
	list_add(&claim->node, &event->claims);
	unregister_tap(find_tap(event, claim->file));
	enable_softly(claim);
	mutex_unlock(&taps_lock);
}

/* This searches all of the instance's events. */
static int set_enabled(struct marker_event *event, const struct event_claim *claim, bool enabled)
{
	return trace_array_set_clr_event(claim->file->tr, event->class.system,
					 event->tracepoint.name, enabled);
}

/* Have tracefs count a claimed event as enabled, until it is released. */
int marker_event_enable_claimed(struct marker_event *event, struct event_claim *claim)
{
	if (test_bit(EVENT_FILE_FL_ENABLED_BIT, &claim->file->flags))
		return 0;
	WRITE_ONCE(claim->has_enabled, true);
	return set_enabled(event, claim, true);
}

void marker_event_release(struct marker_event *event, struct event_claim *claim)
{
	struct tap *tap;

	if (READ_ONCE(claim->has_enabled))
		set_enabled(event, claim, false);
	mutex_lock(&taps_lock);
	list_del(&claim->node);
	tap = find_tap(event, claim->file);
	if (tap && !find_claim(event, claim->file) && register_tap(tap))
		pr_err("no memory to resume the event %s; disable it and enable it again\n",
		       event->tracepoint.name);
	mutex_unlock(&taps_lock);
}
