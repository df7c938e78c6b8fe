/* SPDX-License-Identifier: GPL-2.0 */
/* The events of a recording, and an account of those that it lacks. */
#ifndef KMARK_REPORT_INPUT_H
#define KMARK_REPORT_INPUT_H

#include "dat_file.h"
#include "event.h"

/* What the lines that kmark record adds to its file begin with. */
#define RECORDER_NOTE "kmark: "

struct input {
	const char *path;
	u64 nr_events, first_ns, last_ns;	/* of those read so far */
	/* Known once all is read. */
	u64 lost;
	bool lost_more;				/* the kernel did not count them all */
	u64 missing;				/* were recorded, and are not in the file */
	bool unreadable;			/* so are others, of unknown number */

	/* Private. */
	struct dat_file file;
	struct list recorder_notes;
	struct decoder *decoder;
	u64 recorded, unrecorded;
	void (*visit)(const struct event *event, void *context);
	void *context;
};

/* These two die if the file is foreign, truncated or damaged. */
void input_open(struct input *input, const char *path);
void input_read(struct input *input, void (*visit)(const struct event *event, void *context),
		void *context);
/* Appends messages, for the caller to free, about the events that could not be read. */
void input_notes(const struct input *input, struct list *notes);
void input_close(struct input *input);

#endif
