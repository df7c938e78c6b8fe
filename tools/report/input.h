/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a trace.dat: all of its buffers, in the order of time. */
#ifndef KMARK_REPORT_INPUT_H
#define KMARK_REPORT_INPUT_H

#include "event.h"

struct input {
	const char *path;
	u64 nr_events, first_ns, last_ns;	/* of those read so far */
	/* Known once all is read. */
	u64 lost;
	bool lost_more;				/* the kernel did not count them all */
	u64 missing;				/* were recorded, and are not in the file */

	/* Private. */
	struct list handles, recorder_notes;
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
