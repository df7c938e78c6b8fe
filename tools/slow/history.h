/* SPDX-License-Identifier: GPL-2.0 */
/* What kmark slow reports, and its way from the trace. See Documentation/speculation.rst. */
#ifndef KMARK_SLOW_HISTORY_H
#define KMARK_SLOW_HISTORY_H

#include <event-parse.h>

#include "proc/record.h"

#define HISTORY_SYSTEM	"marker_history"
#define HISTORY_EVENT	"record"

struct history {
	/*
	 * A "slow" record, its steps and its end; a "stuck" one and its steps; or
	 * a silent name's "last" records, the latest first.
	 */
	struct list records;
	struct json_object *task;	/* from task_stacks(), or NULL */
};

/* Takes @history over. */
typedef void history_fn(struct history *history, void *context);

struct history *history_new(struct record *head);
void history_free(void *history);
const struct record *history_head(const struct history *history);
/* "slow", "stuck" or "silent". */
const char *history_type(const struct history *history);
/* How long it lasted, has been open, or has been silent. */
u64 history_ns(const struct history *history);

/* Puts histories together from their events, and passes on only those that are whole. */
struct history_reader {
	history_fn *deliver;
	void *context;
	u64 nr_whole;

	/* Private. */
	struct list partials;
};

/* An instance_event_fn. */
void history_read_event(struct tep_event *event, struct tep_record *record, void *reader);
void history_reader_clear(struct history_reader *reader);

#endif
