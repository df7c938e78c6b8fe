// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/param.h>

#include "proc/proc.h"
#include "task_stack.h"
#include "util/jsonl.h"
#include "util/units.h"
#include "watchdog.h"

#define SHORTEST_PERIOD_NS	(10 * NSEC_PER_MSEC)
#define LONGEST_PERIOD_NS	(100 * NSEC_PER_MSEC)
/* A read skips an interval that is taking a step, so one absence does not mean that it ended. */
#define ABSENCES_TO_FORGET	100

struct name {
	u64 fired_by;		/* its last firing was no later */
	bool reported;
};

/* One read of the file. Its ages are as of some time from @began to @ended. */
struct reading {
	u64 began, ended;
	struct list stuck;
	struct map lasts;	/* a history for each name */
	struct map tasks;	/* stacks that have been fetched, by pid */
};

u64 watchdog_period(const struct watchdog *watchdog)
{
	u64 shortest = MIN(watchdog->stuck_ns ?: UINT64_MAX, watchdog->silent_ns ?: UINT64_MAX);

	return MAX(MIN(shortest / 4, LONGEST_PERIOD_NS), SHORTEST_PERIOD_NS);
}

static void take_reading(struct reading *reading, FILE *session)
{
	struct history *stuck = NULL;
	struct record *record;

	*reading = (struct reading){ .began = now_ns() };
	proc_rewind(session);
	while ((record = record_read(session))) {
		const char *name = record_text(record, "name");
		struct history *lasts = map_get(&reading->lasts, name);

		if (record_is(record, "stuck")) {
			stuck = history_new(record);
			list_add(&reading->stuck, stuck);
		} else if (record_is(record, "step") && stuck) {
			list_add(&stuck->records, record);
		} else if (record_is(record, "last") && lasts) {
			list_add(&lasts->records, record);
		} else if (record_is(record, "last")) {
			map_add(&reading->lasts, name, history_new(record));
		} else {
			free(record);
		}
	}
	reading->ended = now_ns();
}

static u64 before(u64 time, u64 ns)
{
	return time - MIN(time, ns);
}

static struct json_object *stacks_of(const struct history *history, struct reading *reading)
{
	const struct record *head = history_head(history);
	u64 alive_at = before(reading->ended, history_ns(history));
	pid_t pid = record_integer(head, "pid");
	struct json_object *task = map_get(&reading->tasks, record_text(head, "pid"));

	if (!pid) {
		task = jsonl_object();
		jsonl_set_text(task, "stack_note", strcmp(record_text(head, "context"), "task") ?
			       "no stacks: this was in an interrupt, which has no task" :
			       "no stacks: this was in the idle task");
		return task;
	}
	if (task)
		return json_object_get(task);
	task = task_stacks(pid, alive_at);
	/* The oldest is first, so a task that was alive for it is right for the others. */
	if (json_object_object_get(task, "state"))
		map_add(&reading->tasks, record_text(head, "pid"), json_object_get(task));
	return task;
}

static bool is_newly_stuck(struct watchdog *watchdog, const struct history *history)
{
	const char *id = record_text(history_head(history), "id");
	unsigned int *absences = map_get(&watchdog->stuck, id);

	if (absences) {
		*absences = 0;
		return false;
	}
	map_add(&watchdog->stuck, id, xzalloc(sizeof(*absences)));
	return true;
}

static bool keep_if_recent(void *item, void *context __always_unused)
{
	unsigned int *absences = item;

	if ((*absences)++ < ABSENCES_TO_FORGET)
		return true;
	free(absences);
	return false;
}

static int latest_first(const void *a, const void *b)
{
	return ORDER(record_integer(a, "age_ns"), record_integer(b, "age_ns"));
}

static bool is_newly_silent(struct watchdog *watchdog, struct history *history,
			    const struct reading *reading)
{
	const char *text = record_text(history_head(history), "name");
	struct name *name = map_get(&watchdog->names, text);
	u64 age;

	list_sort(&history->records, latest_first);
	age = history_ns(history);
	watchdog->saw_firing = true;
	if (!name) {
		name = xzalloc(sizeof(*name));
		map_add(&watchdog->names, text, name);
	}
	/* The second test sees a firing, and a whole new silence, between two checks. */
	if (age < watchdog->silent_ns ||
	    before(reading->began, age) > name->fired_by + watchdog->silent_ns / 2)
		name->reported = false;
	name->fired_by = before(reading->ended, age);
	if (age < watchdog->silent_ns || name->reported)
		return false;
	name->reported = true;
	return true;
}

static int oldest_first(const void *a, const void *b)
{
	return ORDER(history_ns(b), history_ns(a));
}

static void release_task(void *task)
{
	json_object_put(task);
}

static void keep_if(bool wanted, struct history *history, struct list *due)
{
	if (wanted)
		list_add(due, history);
	else
		history_free(history);
}

void watchdog_check(struct watchdog *watchdog, FILE *session)
{
	struct history *history;
	struct reading reading;
	struct list due = {};

	if (!watchdog->stuck_ns && !watchdog->silent_ns)
		return;
	task_stacks_reap();
	take_reading(&reading, session);
	list_for_each(history, &reading.stuck)
		keep_if(is_newly_stuck(watchdog, history), history, &due);
	map_keep(&watchdog->stuck, keep_if_recent, NULL);
	list_for_each(history, &reading.lasts.values)
		keep_if(is_newly_silent(watchdog, history, &reading), history, &due);

	list_sort(&due, oldest_first);
	list_for_each(history, &due) {
		history->task = stacks_of(history, &reading);
		watchdog->report(history, watchdog->context);
	}
	list_clear(&due, NULL);
	list_clear(&reading.stuck, NULL);
	map_clear(&reading.lasts, NULL);
	map_clear(&reading.tasks, release_task);
}

void watchdog_clear(struct watchdog *watchdog)
{
	map_clear(&watchdog->stuck, free);
	map_clear(&watchdog->names, free);
}
