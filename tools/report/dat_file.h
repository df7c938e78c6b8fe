/* SPDX-License-Identifier: GPL-2.0 */
/* The records of a trace.dat, through libtracecmd: all of its buffers, in the order of time. */
#ifndef KMARK_REPORT_DAT_FILE_H
#define KMARK_REPORT_DAT_FILE_H

#include <event-parse.h>

#include "util/index.h"

struct dat_file {
	struct tep_handle *tep;
	char *stats;		/* each CPU's, as they were saved at the end; may be empty */
	u64 window;		/* the bytes of pages that may be in memory at once */

	/* Private. */
	int fd;
	struct list handles, cursors;
	struct index by_key;
	u64 in_memory;
	void (*visit)(struct tep_record *record, void *context);
	void *context;
};

/* This and the next die if the file is foreign, truncated or damaged. */
void dat_file_open(struct dat_file *file, const char *path);
/* Returns false if it had to leave pages out. */
bool dat_file_read(struct dat_file *file, void (*visit)(struct tep_record *record, void *context),
		   void *context);
/* For a record that makes no sense. */
__noreturn void dat_file_refuse(void);
void dat_file_close(struct dat_file *file);

#endif
