// SPDX-License-Identifier: GPL-2.0
/*
 * Adding or removing a trace event needs event_mutex, which is not exported.
 * But perf holds it while it asks an event's perf_perm() for leave to count. So
 * we own an event that nobody can enable, ask perf to count it, do our work in
 * perf_perm(), and refuse.
 */
#include <linux/perf_event.h>

#include "event.h"

struct errand {
	int (*fn)(void *data);
	void *data;
	int result;
};

static struct task_struct *sender;
static struct errand *errand;

static int run_errand(struct trace_event_call *call, struct perf_event *counter)
{
	if (READ_ONCE(sender) == current)
		errand->result = errand->fn(errand->data);
	return -EPERM;
}

static int refuse(struct trace_event_call *call, enum trace_reg type, void *data)
{
	return -EPERM;
}

static struct trace_event_fields lock_fields[1];
static struct trace_event_functions lock_printer;

static struct trace_event_class lock_class = {
	.system = "marker_core",
	.reg = refuse,
	.fields_array = lock_fields,
	.fields = LIST_HEAD_INIT(lock_class.fields),
	.raw_init = trace_event_raw_init,
};

static struct trace_event_call lock_event = {
	.class = &lock_class,
	.name = "lock",
	.event.funcs = &lock_printer,
	.print_fmt = "\"\"",
	.flags = TRACE_EVENT_FL_IGNORE_ENABLE,
	.perf_perm = run_errand,
};

/* The module loader adds this one before our init, and removes it after our exit. */
static struct trace_event_call *lock_entry __used __section("_ftrace_events") = &lock_event;

/* Return: what @fn does, or an error if it could not be called. */
int marker_with_event_mutex(int (*fn)(void *data), void *data)
{
	struct errand mine = { fn, data, -ENOMEM };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = lock_event.event.type,
	};
	void *owner = lock_event.module;

	lockdep_assert_held(&marker_events_mutex);
	if (!attr.config)
		return -ENODEV;
	errand = &mine;
	WRITE_ONCE(sender, current);
	/* perf first pins the event's module, which fails once that is leaving. */
	if (!module_is_live(THIS_MODULE))
		WRITE_ONCE(lock_event.module, NULL);
	perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);
	WRITE_ONCE(lock_event.module, owner);
	WRITE_ONCE(sender, NULL);
	errand = NULL;
	return mine.result;
}
