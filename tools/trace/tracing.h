/* SPDX-License-Identifier: GPL-2.0 */
/* What trace and record share: markers, and other events, going into an instance. */
#ifndef KMARK_TRACE_TRACING_H
#define KMARK_TRACE_TRACING_H

#include "cli/run.h"
#include "instance.h"
#include "proc/query.h"
#include "proc/record.h"

struct tracing {
	struct options options;
	char *events;			/* of -e, or NULL */
	struct instance *instance;
	struct run run;
	/* Set by tracing_stop(). */
	struct list notes;		/* all that was not traced */
	struct list names;		/* a record of /proc/marker/trace for each that matched */

	/* Private. */
	const struct command *command;
	struct query query;
	u64 buffer_kb, lost;
	bool trace_marker;
};

/* Reads the command line. */
void tracing_parse(struct tracing *tracing, const struct command *command, int argc, char **argv);
/* Traces until the run is over, calling @drain to empty the buffers. It may set run.stop. */
void tracing_run(struct tracing *tracing, void (*drain)(void *context), void *context);
/* Ends all events, and fills in @notes. */
void tracing_stop(struct tracing *tracing);
/* Whether anything happened to one of @names. */
bool tracing_name_fired(const struct record *name);
/* An object of the type "recording", for @nr_events read: the totals, with which JSON ends. */
struct json_object *tracing_totals(const struct tracing *tracing, u64 nr_events);
/* Says what was lost, or why nothing came; waits for the command; gives the exit status. */
int tracing_finish(struct tracing *tracing, u64 nr_events);

#endif
