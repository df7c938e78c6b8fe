// SPDX-License-Identifier: GPL-2.0
/* Enabling an event, in an instance or for perf, registers a probe that writes it there. */
#include <linux/slab.h>

#include "event.h"

struct tap {
	struct marker_probe probe;
	struct event_writer writer;
	struct trace_event_file *file;	/* NULL for perf */
	struct list_head node;
};

/* It is cheaper to count than to ask whether to. */
static DEFINE_PER_CPU(struct event_counts, unread);

/* Nests inside event_mutex. */
static DEFINE_MUTEX(taps_lock);

/* Who is enabling an event for a session, which brings its own probe. */
static struct task_struct *claimant;

static int tap_connect(struct marker_hook *hook)
{
	struct tap *tap = container_of(hook->link->probe, struct tap, probe);
	const struct marker_event *event = tap->writer.event;
	const struct marker_point *start = event->point->kind == MARKER_START ? event->point :
					   event->start;

	if (start && hook->start != start)
		return MARKER_SKIP;
	if (hook->point == event->point) {
		if (tap->file)
			marker_event_hook_ftrace(hook, &tap->writer);
		else
			marker_event_hook_perf(hook, &tap->writer);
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

/* A tap is silent while a session has its file, or each record would be written twice. */
static void give_way_to_claims(struct marker_event *event)
{
	struct event_claim *claim;
	struct tap *tap;

	lockdep_assert_held(&taps_lock);
	list_for_each_entry(tap, &event->taps, node) {
		struct trace_event_file *file = tap->file;

		list_for_each_entry(claim, &event->claims, node) {
			if (claim->file != tap->file)
				continue;
			/* ftrace would discard the records of an event that only has a trigger. */
			claim->has_enabled |= test_and_clear_bit(EVENT_FILE_FL_SOFT_DISABLED_BIT,
								 &claim->file->flags);
			file = NULL;
		}
		/* Pairs with the acquire in file_to_write(). */
		smp_store_release(&tap->writer.file, file);
	}
}

static int add_tap(struct marker_event *event, struct trace_event_file *file)
{
	enum marker_kind kind = event->point->kind;
	struct tap *tap = kzalloc(sizeof(*tap), GFP_KERNEL);
	int err;

	if (!tap)
		return -ENOMEM;
	tap->file = file;
	tap->writer = (struct event_writer){ .event = event, .where = BOUND_ACCEPT, .counts = &unread };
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
	if (err) {
		kfree(tap);
		return err;
	}
	mutex_lock(&taps_lock);
	list_add(&tap->node, &event->taps);
	give_way_to_claims(event);
	mutex_unlock(&taps_lock);
	return 0;
}

static void remove_tap(struct marker_event *event, const struct trace_event_file *file)
{
	struct tap *tap;

	/* event_mutex keeps the list as it is. */
	list_for_each_entry(tap, &event->taps, node) {
		if (tap->file != file)
			continue;
		mutex_lock(&taps_lock);
		list_del(&tap->node);
		mutex_unlock(&taps_lock);
		marker_probe_unregister(&tap->probe);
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

void marker_event_claim(struct marker_event *event, struct event_claim *claim)
{
	mutex_lock(&taps_lock);
	list_add(&claim->node, &event->claims);
	give_way_to_claims(event);
	mutex_unlock(&taps_lock);
}

/* This searches all of the instance's events. */
static int set_enabled(struct marker_event *event, const struct event_claim *claim, bool enabled)
{
	return trace_array_set_clr_event(claim->file->tr, event->class.system,
					 event->tracepoint.name, enabled);
}

/* Have tracefs take a claimed event for enabled, with no tap. */
int marker_event_enable_claimed(struct marker_event *event, struct event_claim *claim)
{
	int err;

	lockdep_assert_held(&marker_events_mutex);
	if (test_bit(EVENT_FILE_FL_ENABLED_BIT, &claim->file->flags))
		return 0;
	mutex_lock(&taps_lock);
	claim->has_enabled = true;
	mutex_unlock(&taps_lock);
	WRITE_ONCE(claimant, current);
	err = set_enabled(event, claim, true);
	WRITE_ONCE(claimant, NULL);
	return err;
}

void marker_event_release(struct marker_event *event, struct event_claim *claim)
{
	mutex_lock(&taps_lock);
	list_del(&claim->node);
	give_way_to_claims(event);
	mutex_unlock(&taps_lock);
	if (claim->has_enabled)
		set_enabled(event, claim, false);
}
