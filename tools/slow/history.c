// SPDX-License-Identifier: GPL-2.0
#include <json-c/json.h>
#include <string.h>

#include "history.h"

/* A CPU has several at once only where an interrupt commits in the middle of a run. */
struct partial {
	int cpu;
	u64 id;
	struct history *history;
};

struct history *history_new(struct record *head)
{
	struct history *history = xzalloc(sizeof(*history));

	list_add(&history->records, head);
	return history;
}

void history_free(void *pointer)
{
	struct history *history = pointer;

	if (!history)
		return;
	list_clear(&history->records, free);
	json_object_put(history->task);
	free(history);
}

const struct record *history_head(const struct history *history)
{
	return history->records.items[0];
}

const char *history_type(const struct history *history)
{
	return record_is(history_head(history), "last") ? "silent" : history_head(history)->type;
}

u64 history_ns(const struct history *history)
{
	const struct record *head = history_head(history);

	return record_integer(head, record_is(head, "slow") ? "duration_ns" : "age_ns");
}

static struct history *remove_partial(struct list *partials, size_t at)
{
	struct partial *partial __autofree = partials->items[at];

	partials->items[at] = partials->items[--partials->count];
	return partial->history;
}

static u64 number_field(struct tep_event *event, struct tep_record *record, const char *name)
{
	u64 value;

	if (tep_get_field_val(NULL, event, name, record, &value, 0))
		die("marker.ko's histories have no '%s'; load the one that was built with this kmark",
		    name);
	return value;
}

static struct record *parse_text(struct tep_event *event, struct tep_record *record)
{
	char *line __autofree = NULL;
	int length = 0;
	const char *text = tep_get_field_raw(NULL, event, "text", record, &length, 0);

	line = xstrndup(text ?: "", length);
	return record_parse(line);
}

/* Takes out the history that this event continues, and drops those that have lost their rest. */
static struct history *take_partial(struct list *partials, const struct tep_record *record, u64 id)
{
	for (size_t at = partials->count; at--;) {
		const struct partial *partial = partials->items[at];

		if (partial->cpu != record->cpu)
			continue;
		if (record->missed_events)
			history_free(remove_partial(partials, at));
		else if (partial->id == id)
			return remove_partial(partials, at);
	}
	return NULL;
}

void history_read_event(struct tep_event *event, struct tep_record *record, void *context)
{
	struct history_reader *reader = context;
	struct history *history;
	struct partial *partial;
	u64 id, index;

	if (strcmp(event->system, HISTORY_SYSTEM))
		return;
	id = number_field(event, record, "id");
	index = number_field(event, record, "index");
	history = take_partial(&reader->partials, record, id);
	if (!index) {
		history_free(history);
		history = history_new(parse_text(event, record));
	} else if (history && history->records.count == index) {
		list_add(&history->records, parse_text(event, record));
	} else {
		history_free(history);
		return;
	}
	if (history->records.count == number_field(event, record, "count")) {
		reader->nr_whole++;
		reader->deliver(history, reader->context);
		return;
	}
	partial = xzalloc(sizeof(*partial));
	*partial = (struct partial){ record->cpu, id, history };
	list_add(&reader->partials, partial);
}

void history_reader_clear(struct history_reader *reader)
{
	while (reader->partials.count)
		history_free(remove_partial(&reader->partials, 0));
	list_clear(&reader->partials, NULL);
}
