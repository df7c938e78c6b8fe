// SPDX-License-Identifier: GPL-2.0
/* Turn a history into records of text: for the trace, or for a reader while it is open. */
#include "proc.h"
#include "speculate.h"
#include "table.h"

#define CREATE_TRACE_POINTS
#include "history_event.h"

struct history {
	const struct marker_interval *interval;
	const u64 *start_args;
	const struct history_record *steps;
	const void *end;
	u64 lost;
};

static const struct history_record *next_record(const struct history_record *record)
{
	return (void *)record->args +
	       ALIGN(marker_args_size(&record->point->format, record->args), sizeof(u64));
}

#define for_each_step(step, history) \
	for (step = (history)->steps; (const void *)step < (history)->end; step = next_record(step))

static struct history open_history(const struct marker_interval *interval,
				   const struct marker_buffer *buffer, u64 lost)
{
	struct history history = { interval, interval->args, .lost = lost };

	if (!buffer || !buffer->used)
		return history;
	history.steps = (const void *)buffer->records;
	history.end = (const void *)buffer->records + buffer->used;
	if (history.steps->point->kind == MARKER_START) {
		history.start_args = history.steps->args;
		history.steps = next_record(history.steps);
	}
	return history;
}

static void show_head(struct seq_file *m, const char *type, const char *key, u64 ns,
		      const struct history *history)
{
	seq_printf(m, "%s name=%s %s=%llu lost=%llu", type,
		   history->interval->source->point->marker->name, key, ns, history->lost);
	marker_show_interval(m, history->interval);
}

static void show_step(struct seq_file *m, const struct history_record *step)
{
	seq_printf(m, "step name=%s ns=%llu", step->point->role, step->ns);
}

/* A run of trace events under way. @m only formats into one of the texts. */
struct run {
	struct seq_file m;
	struct marker_pool *pool;
	u64 id;
	u16 index;
	u16 count;
};

static void emit(struct run *run, const struct marker_point *point, const u64 *args)
{
	struct seq_file *m = &run->m;
	size_t head = m->count;

	marker_show_args(m, &point->format, args);
	if (seq_has_overflowed(m)) {
		this_cpu_inc(run->pool->cpus->counts.buffer_full);
		m->count = head;
		seq_puts(m, " cut=1");
	}
	trace_record(run->pool->tag, run->id, run->index++, run->count, m->buf, m->count);
	m->count = 0;
}

/**
 * marker_commit - write an interval's history to the trace, from a probe's @end
 * @hook: as given to the callback
 * @interval: likewise
 * @speculation: the interval's
 * @args: as given to the callback
 * @ns: likewise
 * @pool: the one that the history was kept in
 */
void marker_commit(const struct marker_hook *hook, const struct marker_interval *interval,
		   struct marker_speculation *speculation, const u64 *args, u64 ns,
		   struct marker_pool *pool)
{
	const struct history history = speculation->id != interval->id ? open_history(interval, NULL, 0) :
				       open_history(interval, speculation->buffer, speculation->lost);
	struct run run = { .m.size = HISTORY_TEXT_MAX, .pool = pool, .id = interval->id, .count = 2 };
	const struct history_record *step;

	run.m.buf = this_cpu_ptr(pool->cpus)->texts[this_cpu_inc_return(pool->cpus->depth) - 1];
	for_each_step(step, &history)
		run.count++;

	show_head(&run.m, "slow", "duration_ns", ns, &history);
	emit(&run, interval->source->point, history.start_args);
	for_each_step(step, &history) {
		show_step(&run.m, step);
		emit(&run, step->point, step->args);
	}
	seq_puts(&run.m, "end");
	emit(&run, hook->point, args);

	this_cpu_dec(pool->cpus->depth);
	this_cpu_inc(pool->cpus->counts.committed);
	marker_discard(speculation);
}
EXPORT_SYMBOL_GPL(marker_commit);

/* Show the history so far of @interval, a snapshot, unless it has ended meanwhile. */
void marker_history_show(struct seq_file *m, const char *type, const struct marker_interval *interval,
			 u64 age_ns, const struct marker_speculation *speculation,
			 struct marker_buffer *scratch)
{
	/* All three acquires pair with the releases in marker_speculate(). */
	bool own = smp_load_acquire(&speculation->id) == interval->id;
	const struct marker_buffer *buffer = own ? smp_load_acquire(&speculation->buffer) : NULL; /* ditto */
	u64 lost = own ? READ_ONCE(speculation->lost) : 0;
	const struct history_record *step;
	struct history history;

	scratch->used = buffer ? smp_load_acquire(&buffer->used) : 0;	/* see above */
	if (buffer)
		data_race(memcpy(scratch->records, buffer->records, scratch->used)); /* checked below */
	/* Pairs with the cmpxchg() that claims or hands over the slot, before any discard. */
	smp_rmb();
	if (slot_cookie(cookie_slot(interval->id)) != interval->id)
		return;

	history = open_history(interval, scratch, lost);
	show_head(m, type, "age_ns", age_ns, &history);
	marker_show_args(m, &interval->source->point->format, history.start_args);
	for_each_step(step, &history) {
		seq_putc(m, '\n');
		show_step(m, step);
		marker_show_args(m, &step->point->format, step->args);
	}
	seq_putc(m, '\n');
}
