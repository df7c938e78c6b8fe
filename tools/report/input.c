// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <sys/param.h>

#include "input.h"
#include "progress.h"
#include "trace/buffer_stats.h"
#include "util/text.h"
#include "util/units.h"

#define MAX_NOTES 1000

void input_open(struct input *input, const char *path)
{
	struct buffer_stats stats = {};

	*input = (struct input){ .path = path };
	dat_file_open(&input->file, path);
	input->decoder = decoder_new(input->file.tep);
	buffer_stats_add(&stats, input->file.stats);
	/* trace-cmd saves the figures before it has read the last entries. */
	input->recorded = stats.read + stats.unread;
	input->unrecorded = stats.lost;
}

/* kmark record ends its file with what it had to say, as lines in trace_marker. */
static bool take_recorder_note(struct input *input, const struct event *event)
{
	const char *text = event->kind == KIND_PRINT ? skip_prefix(event_text(event), RECORDER_NOTE) : NULL;
	const char *rest;
	s128 lost;

	if (!text || input->recorder_notes.count == MAX_NOTES)
		return false;
	rest = scan_integer(text, &lost);
	if (rest && (!fnmatch(" event was lost*", rest, 0) || !fnmatch(" events were lost*", rest, 0)))
		input->unrecorded += lost;
	else
		list_add(&input->recorder_notes, text_safe(text));
	input->recorded -= !!input->recorded;
	return true;
}

static void visit_record(struct tep_record *record, void *context)
{
	struct input *input = context;
	struct event event;

	if (!event_decode(&event, input->decoder, record))
		dat_file_refuse();
	if (take_recorder_note(input, &event))
		return;
	if (!input->nr_events++)
		input->first_ns = event.time_ns;
	input->last_ns = MAX(input->last_ns, event.time_ns);
	input->lost += MAX(event.lost_before, 0);
	input->lost_more |= event.lost_before < 0;
	progress_step("reading", input->nr_events, input->recorded);
	input->visit(&event, input->context);
}

void input_read(struct input *input, void (*visit)(const struct event *event, void *context),
		void *context)
{
	input->visit = visit;
	input->context = context;
	input->unreadable = !dat_file_read(&input->file, visit_record, input);
	progress_end();

	/* A full page has no room to say how many were lost before it, but the totals do. */
	if (input->unrecorded && input->unrecorded >= input->lost) {
		input->lost = input->unrecorded;
		input->lost_more = false;
	}
	if (input->recorded > input->nr_events) {
		input->missing = input->recorded - input->nr_events;
		input->unreadable = false;
	}
}

void input_notes(const struct input *input, struct list *notes)
{
	const char *text;

	list_for_each(text, &input->recorder_notes)
		list_add(notes, xasprintf("while recording: %s", text));
	if (input->lost || input->lost_more)
		list_add(notes, xasprintf("%s%llu event%s lost while recording; record fewer markers, or with a larger buffer",
					  input->lost_more ? "more than " : "", input->lost,
					  input->lost == 1 ? " was" : "s were"));
	if (input->missing)
		list_add(notes, xasprintf("the file lacks %llu of the %llu events that were recorded: it is damaged, or was cut down",
					  input->missing, input->recorded));
	if (input->unreadable)
		list_add(notes, xstrdup("part of the file is unreadable, and its events are left out; copy or record it again"));
}

void input_close(struct input *input)
{
	decoder_free(input->decoder);
	dat_file_close(&input->file);
	list_clear(&input->recorder_notes, free);
}
