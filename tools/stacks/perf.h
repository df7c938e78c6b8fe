/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks probe's events and the system's mappings, read through perf in time order. */
#ifndef KMARK_STACKS_PERF_H
#define KMARK_STACKS_PERF_H

#include "unwind/user_sample.h"

#include <event-parse.h>
#include <sys/types.h>

/* A record's size has 16 bits, and holds more than the stack. */
#define PERF_MAX_STACK_KB 60

enum stacks_event { EVENT_STACK, EVENT_BARE, EVENT_VERDICT, EVENT_SYMBOL, EVENT_POKE, NR_EVENTS };

/* A copy of one record. Its pointers lead into itself. */
struct perf_record {
	u64 time, serial;
	/* Of a PERF_RECORD_SAMPLE. */
	enum stacks_event event;
	pid_t pid;
	const char *raw;
	struct user_sample user;

	struct perf_event_header header;
	u64 body[];
};

struct perf_reader {
	u64 tag;
	int *fds;		/* readable once a quarter of a ring is full */
	size_t nr_fds;
	u64 lost_mappings;	/* records of mappings, tasks and kernel symbols */

	/* Private. */
	struct tep_handle *tep;
	struct tep_event *events[NR_EVENTS];
	struct list rings, queue;
	u64 serial;
};

/* @buffer_kb is each CPU's room for stacks; 0 gives a default. Dies with the remedy if it cannot. */
void perf_open(struct perf_reader *reader, u64 stack_kb, u64 buffer_kb);
void perf_close(struct perf_reader *reader);

/*
 * Passes on the records older than @until, which must be in the past unless
 * the probe has stopped. @fn takes each over, to free().
 */
void perf_read(struct perf_reader *reader, u64 until,
	       void (*fn)(struct perf_record *record, void *context), void *context);

/* Fields of a sample. An array may be fixed or dynamic; *@size is in bytes. */
u64 perf_number(const struct perf_reader *reader, const struct perf_record *record,
		const char *field);
const char *perf_array(const struct perf_reader *reader, const struct perf_record *record,
		       const char *field, size_t *size);

/*
 * Returns a disabled event that sends SIGTRAP to @tid, and to the tasks it goes
 * on to make, after each hit for as long as their handler is @handler. Or -1, with errno.
 */
int perf_open_poke(const struct perf_reader *reader, pid_t tid, u64 handler, u64 signal_data);

#endif
