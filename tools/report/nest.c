// SPDX-License-Identifier: GPL-2.0
/*
 * An interval is recorded at its end, after all that ran inside it, so nothing
 * can be placed until the whole file is read. Spans therefore go onto a spool and
 * come off it backwards. Then each comes before its children, and a thread needs
 * only a stack of those that are open.
 */
#include <string.h>
#include <sys/param.h>

#include "nest.h"
#include "progress.h"

#define START_BITS	16
#define MAX_FINISHED	1024

/* A recorded start. One that is pushed out by another is estimated, as if it had not been. */
struct start {
	u64 interval_id, time_ns;
	bool valid;
};

/* An interval that may yet turn out to be inside another. */
struct finished {
	u64 start_clock, start_ns;
};

/* A B| line that waits for its E|. */
struct begun {
	u64 time_ns;
	char name[];
};

/* It lies on top of its name and its detail. */
struct spooled {
	struct span span;
	size_t text_size;
};

static struct thread *thread_at(struct nest *nest, const struct place *place)
{
	bool is_task = place->context == IN_TASK && place->pid;
	u64 key = is_task ? (uint32_t)place->pid : (1ULL + place->context) << 32 | (uint32_t)place->cpu;
	struct thread *thread = index_get(&nest->by_key, key);

	if (!thread) {
		thread = xzalloc(sizeof(*thread));
		thread->place = (struct place){ is_task ? place->pid : 0, place->cpu, place->context, NULL };
		thread->key = key;
		if (place->context != IN_TASK)
			thread->name = xasprintf("[%s]", context_names[place->context]);
		index_put(&nest->by_key, thread);
		list_add(&nest->threads, thread);
	}
	if (!thread->name || (is_task && strcmp(place->comm, UNKNOWN_COMM) && strcmp(place->comm, thread->name))) {
		free(thread->name);
		thread->name = xstrdup(place->comm);
	}
	return thread;
}

static void push_span(struct nest *nest, struct span span, const char *name, const char *detail)
{
	size_t name_size = strlen(name) + 1, detail_size = strlen(detail) + 1;
	struct spooled spooled = { span, name_size + detail_size };

	spool_push(&nest->spool, name, name_size);
	spool_push(&nest->spool, detail, detail_size);
	spool_push(&nest->spool, &spooled, sizeof(spooled));
	nest->nr_spans++;
}

static struct start *start_of(struct nest *nest, u64 interval_id)
{
	if (!nest->starts)
		nest->starts = xzalloc(sizeof(*nest->starts) << START_BITS);
	return &nest->starts[interval_id * 0x9e3779b97f4a7c15 >> (64 - START_BITS)];
}

/*
 * A start that was not recorded is the end's stamp less the duration. That is a
 * little late, since the stamp is taken after the duration, and often later than
 * the first child. So move it back to the start of all that began after it.
 */
static void cover_children(struct span *span)
{
	struct list *list = &span->thread->finished;
	struct finished *finished;

	while (list->count) {
		finished = list->items[list->count - 1];
		if (finished->start_clock < span->start_clock)
			break;
		span->start_ns = MIN(span->start_ns, finished->start_ns);
		free(finished);
		list->count--;
	}
	if (list->count == MAX_FINISHED) {
		list->count /= 2;
		for (size_t i = 0; i < list->count; i++) {
			free(list->items[i]);
			list->items[i] = list->items[list->count + i];
		}
	}
	finished = xzalloc(sizeof(*finished));
	*finished = (struct finished){ span->start_clock, span->start_ns };
	list_add(list, finished);
}

static void add_interval(struct nest *nest, const struct event *event, const char *detail)
{
	struct start *start = start_of(nest, event->interval_id);
	bool roams = event->keyed || event_ended_away(event);
	bool exact = start->valid && start->interval_id == event->interval_id &&
		     start->time_ns <= event->time_ns;
	struct span span = {
		.thread = thread_at(nest, &event->starter),
		.kind = KIND_INTERVAL,
		.shape = roams ? SPAN_ROAMING : SPAN_NESTED,
		.start_is_exact = exact,
		.start_clock = event->start_clock,
		.start_ns = exact ? start->time_ns : event_start_ns(event),
		.end_ns = event->time_ns,
		.duration_ns = event->duration_ns,
	};

	nest->roaming += roams;
	start->valid &= !exact;
	if (!roams && !exact && span.start_clock)
		cover_children(&span);
	push_span(nest, span, event->name, detail);
}

static void begin_slice(struct nest *nest, struct thread *thread, const char *name)
{
	struct begun *begun;

	if (thread->begun.count == NEST_MAX_DEPTH) {
		thread->too_deep++;
		nest->too_deep++;
		return;
	}
	begun = xzalloc(sizeof(*begun) + strlen(name) + 1);
	begun->time_ns = thread->last_ns;
	stpcpy(begun->name, name);
	list_add(&thread->begun, begun);
}

static void end_slice(struct nest *nest, struct thread *thread)
{
	struct begun *begun;

	if (thread->too_deep) {
		thread->too_deep--;
		return;
	}
	if (!thread->begun.count) {
		nest->stray_ends++;
		return;
	}
	begun = thread->begun.items[--thread->begun.count];
	push_span(nest, (struct span){
		.thread = thread,
		.kind = KIND_PRINT,
		.start_is_exact = true,
		.start_ns = begun->time_ns,
		.end_ns = thread->last_ns,
		.duration_ns = thread->last_ns - begun->time_ns,
	}, begun->name, "");
	free(begun);
}

/* Acts on "B|pid|name", and on "E" with or without "|pid" and more. Returns false for other lines. */
static bool add_slice_line(struct nest *nest, struct thread *thread, const char *line)
{
	size_t digits;

	if (line[0] == 'E' && (!line[1] || line[1] == '|')) {
		end_slice(nest, thread);
		return true;
	}
	if (strncmp(line, "B|", 2))
		return false;
	digits = strspn(line + 2, "0123456789");
	if (!digits || line[2 + digits] != '|')
		return false;
	thread->tgid = strtol(line + 2, NULL, 10);
	begin_slice(nest, thread, line + 2 + digits + 1);
	return true;
}

void nest_add(struct nest *nest, const struct event *event, const char *detail)
{
	struct thread *thread = thread_at(nest, &event->place);

	thread->last_ns = MAX(thread->last_ns, event->time_ns);
	if (event->kind == KIND_INTERVAL)
		add_interval(nest, event, detail ?: "");
	else if (event->kind == KIND_START)
		*start_of(nest, event->interval_id) = (struct start){ event->interval_id, event->time_ns, true };
	else if (event->kind != KIND_PRINT || !add_slice_line(nest, thread, event_text(event)))
		push_span(nest, (struct span){
			.thread = thread,
			.kind = event->kind,
			.shape = SPAN_INSTANT,
			.start_is_exact = true,
			.start_ns = event->time_ns,
			.end_ns = event->time_ns,
		}, event->name, detail ?: "");
}

static void leave(const struct nest_visitor *visitor, const struct span *span)
{
	if (visitor->leave)
		visitor->leave(visitor->context, span);
}

static bool ends_inside(const struct span *span, const struct span *open)
{
	return span->end_ns > open->start_ns || span->start_ns >= open->start_ns ||
	       (open->start_clock && span->start_clock > open->start_clock);
}

/* Leaves the open spans that began after @span ended, or all for NULL. Returns the innermost other. */
static struct span *unwind(struct thread *thread, const struct span *span,
			   const struct nest_visitor *visitor)
{
	while (thread->open.count) {
		struct span *open = thread->open.items[thread->open.count - 1];

		if (span && ends_inside(span, open))
			return open;
		leave(visitor, open);
		free(open);
		thread->open.count--;
	}
	return NULL;
}

/* Where the order of starts is unknown, a child is believed if there is time enough left for it. */
static bool crosses(const struct span *span, const struct span *parent)
{
	if (span->start_clock && parent->start_clock)
		return span->start_clock < parent->start_clock;
	return span->start_ns < parent->start_ns &&
	       (parent->start_is_exact || span->duration_ns > parent->self_ns);
}

static void place_span(struct nest *nest, struct span *span, const char *name,
		       const struct nest_visitor *visitor)
{
	struct span *parent = span->shape == SPAN_ROAMING ? NULL : unwind(span->thread, span, visitor);

	if (parent && crosses(span, parent)) {
		span->shape = SPAN_CROSSING;
		nest->crossing++;
		parent = NULL;
	}
	if (span->shape == SPAN_NESTED && span->thread->open.count == NEST_MAX_DEPTH) {
		nest->too_deep++;
		return;
	}
	if (parent) {
		span->start_ns = MAX(span->start_ns, parent->start_ns);
		span->end_ns = MAX(span->end_ns, span->start_ns);
		parent->self_ns -= MIN(parent->self_ns, span->duration_ns);
	}
	span->self_ns = span->duration_ns;
	visitor->enter(visitor->context, span, parent, name, name + strlen(name) + 1);
	if (span->shape == SPAN_NESTED)
		list_add(&span->thread->open, xmemdup(span, sizeof(*span)));
	else
		leave(visitor, span);
}

void nest_walk(struct nest *nest, const struct nest_visitor *visitor)
{
	struct thread *thread;

	list_for_each(thread, &nest->threads) {
		thread->too_deep = 0;
		nest->unended += thread->begun.count;
		while (thread->begun.count)
			end_slice(nest, thread);
	}
	for (u64 done = 1; done <= nest->nr_spans; done++) {
		struct spooled spooled;

		memcpy(&spooled, spool_pop(&nest->spool, sizeof(spooled)), sizeof(spooled));
		place_span(nest, &spooled.span, spool_pop(&nest->spool, spooled.text_size), visitor);
		progress_step("nesting", done, nest->nr_spans);
	}
	list_for_each(thread, &nest->threads)
		unwind(thread, NULL, visitor);
	progress_end();
}

void nest_notes(const struct nest *nest, struct list *notes)
{
	if (nest->stray_ends)
		list_add(notes, xasprintf("unbalanced: %llu E| line%s with no B|, ignored",
					  nest->stray_ends, plural(nest->stray_ends)));
	if (nest->unended)
		list_add(notes, xasprintf("unbalanced: %llu B| line%s with no E|, ended at the thread's last event",
					  nest->unended, plural(nest->unended)));
	if (nest->crossing)
		list_add(notes, xasprintf("unbalanced: %llu interval%s overlapping another without nesting, shown apart",
					  nest->crossing, plural(nest->crossing)));
	if (nest->too_deep)
		list_add(notes, xasprintf("%llu frame%s nested more than %d deep, merged into the caller",
					  nest->too_deep, plural(nest->too_deep), NEST_MAX_DEPTH));
}

static void free_thread(void *item)
{
	struct thread *thread = item;

	list_clear(&thread->begun, free);
	list_clear(&thread->finished, free);
	list_clear(&thread->open, free);
	free(thread->name);
	free(thread);
}

void nest_clear(struct nest *nest)
{
	index_clear(&nest->by_key, free_thread);
	list_clear(&nest->threads, NULL);
	spool_clear(&nest->spool);
	free(nest->starts);
	*nest = (struct nest){};
}
