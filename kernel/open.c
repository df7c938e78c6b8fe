// SPDX-License-Identifier: GPL-2.0
/* /proc/marker/open: the intervals in flight. The position in the file is a slot's. */
#include "clock.h"
#include "proc.h"
#include "table.h"

/* When the reading began. All ages are as of then, so that they can be compared. */
struct moment {
	s64 clock;
	u64 ticks;
};

static void *open_start(struct seq_file *m, loff_t *position)
{
	struct moment *now = m->private;

	if (!*position) {
		now->clock = marker_clock();
		now->ticks = marker_clock_read(now->clock);
	}
	return marker_slot_at(*position);
}

static void *open_next(struct seq_file *m, void *slot, loff_t *position)
{
	cond_resched();
	return marker_slot_at(++*position);
}

static void open_stop(struct seq_file *m, void *slot)
{
}

static int open_show(struct seq_file *m, void *slot)
{
	const struct marker_interval *interval;
	const struct moment *now = m->private;
	struct marker_slot copy;
	u64 age;
	bool timed;

	if (!marker_slot_snapshot(slot, &copy))
		return 0;
	timed = marker_clock_since(copy.clock, copy.interval.began, &age);
	if (timed && copy.clock == now->clock) {
		if ((s64)(now->ticks - copy.interval.began) < 0)
			return 0;
		age = marker_clock_ns(now->clock, now->ticks - copy.interval.began);
	}
	interval = &copy.interval;
	seq_printf(m, "open name=%s", interval->source->point->marker->name);
	if (timed)
		seq_printf(m, " age_ns=%llu", age);
	marker_show_interval(m, interval);
	if (interval->step)
		seq_printf(m, " step=%s step_ns=%llu", interval->step->role, interval->step_ns);
	marker_show_args(m, &interval->source->point->format, interval->args);
	seq_putc(m, '\n');
	return 0;
}

/**
 * marker_visit_open - visit a snapshot of each interval in flight whose age is known
 * @fn: called for each, and may sleep
 * @data: for @fn
 */
void marker_visit_open(void (*fn)(const struct marker_interval *interval, u64 age_ns, void *data),
		       void *data)
{
	struct marker_slot *slot, copy;
	unsigned long position;
	u64 age;

	for (position = 0; (slot = marker_slot_at(position)); position++) {
		if (marker_slot_snapshot(slot, &copy) && marker_clock_since(copy.clock, copy.interval.began, &age))
			fn(&copy.interval, age, data);
		cond_resched();
	}
}
EXPORT_SYMBOL_GPL(marker_visit_open);

static const struct seq_operations open_seq_ops = {
	.start = open_start,
	.next = open_next,
	.stop = open_stop,
	.show = open_show,
};

static int open_open(struct inode *inode, struct file *file)
{
	return marker_proc_permit() ?: seq_open_private(file, &open_seq_ops, sizeof(struct moment));
}

static const struct proc_ops open_ops = {
	.proc_open = open_open,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = seq_release_private,
};

int marker_open_init(void)
{
	return marker_proc_add("open", &open_ops, NULL);
}
