/* SPDX-License-Identifier: GPL-2.0 */
/* Every process's code mappings, as they were at the time of the record being read. */
#ifndef KMARK_STACKS_PROCESS_H
#define KMARK_STACKS_PROCESS_H

#include "helper.h"
#include "jit.h"
#include "unwind/unwind.h"
#include "util/index.h"

/* Never changed while it has a second user, so to hold it is to keep a moment's mappings. */
struct space {
	unsigned int users;
	struct list mappings;
};

/* One program in one process: exec makes a new one. */
struct process {
	u64 pid;
	unsigned int users;
	struct space *space;
	struct helper *helper;	/* or NULL */
	struct jit_map jit;
	u64 jit_read_ns;
	u64 scanned_ns;		/* when its mappings were read from /proc, or 0 */
	u64 gone_ns;		/* when it was seen to be gone, or 0 */
	bool retired;		/* no record to come is its own */
};

struct processes {
	const struct perf_reader *reader;
	struct unwinder unwinder;

	/* Private. */
	struct index by_pid;
	struct list leaving;
	struct map files;
};

/* Learns of those that run already. Open the reader first, so that no change is missed. */
void processes_scan(struct processes *processes);
/* Follows any record but a sample. */
void processes_update(struct processes *processes, const struct perf_record *record);
/* Forgets those that were gone by @until, up to which all records have been followed. */
void processes_sweep(struct processes *processes, u64 until);
void processes_clear(struct processes *processes);

/* These two add a user. A process that is not known has no mappings. */
struct process *process_get(struct processes *processes, pid_t pid);
struct space *space_get(struct space *space);
void process_put(struct process *process);
void space_put(struct space *space);

#endif
