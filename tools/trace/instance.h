/* SPDX-License-Identifier: GPL-2.0 */
/* A tracefs instance of the command's own. Its clock is now_ns()'s. */
#ifndef KMARK_TRACE_INSTANCE_H
#define KMARK_TRACE_INSTANCE_H

#include <tracefs.h>

#include "util/map.h"

/* How often to read, besides when a descriptor is readable. */
#define INSTANCE_TICK_NS	100000000ULL

struct instance {
	char *name;
	struct tracefs_instance *tracefs;
	struct tep_handle *tep;		/* learns formats as their events arrive */
	struct list systems;		/* those that may have events here, besides a session's */
	int *fds;			/* by CPU; readable once a tenth of its buffer is full */
	size_t nr_cpus;

	/* Private. */
	struct instance_cpu *cpus;
	struct map comms;
	struct map marker_events;	/* the records of /proc/marker/events, by id */
};

/* @record->missed_events is not 0 if its CPU lost events just before it. */
typedef void instance_event_fn(struct tep_event *event, struct tep_record *record, void *context);

/*
 * Makes the process's one instance, with @buffer_kb for each CPU (0: a default),
 * and removes those of commands that were killed. It goes at exit() at the latest.
 */
struct instance *instance_create(u64 buffer_kb);
void instance_destroy(struct instance *instance);

/* Enables SYSTEM:EVENT, SYSTEM or EVENT, which may be globs. Returns whether any matched. */
bool instance_enable(struct instance *instance, const char *events);
/* Disables all events. */
void instance_disable(struct instance *instance);
/* Writes to one of the instance's files, or dies. */
void instance_set(struct instance *instance, const char *file, const char *text);
/* Ends recording, and disables all events. The next read then gives all that is left. */
void instance_stop(struct instance *instance);

/* Passes on the events so far, in time order. Never blocks, and returns however fast they come. */
void instance_read(struct instance *instance, instance_event_fn *fn, void *context);
/* Instead of that: appends a CPU's raw pages to @fd. Returns false, with errno, if writing fails. */
bool instance_save(struct instance *instance, size_t cpu, int fd);
/* A thread's name, or "<...>". Valid until the next instance_read(). */
const char *instance_comm(struct instance *instance, int pid);

/* The events that have been read, and those for which a buffer had no room. */
u64 instance_count(struct instance *instance);
u64 instance_lost(struct instance *instance);

#endif
