// SPDX-License-Identifier: GPL-2.0
/*
 * Each CPU keeps its own last firing, so nothing is shared, and the reader takes
 * the newest. An interrupt that finds a record half written takes the next one.
 */
#include <linux/slab.h>

#include "../compat.h"
#include "../core.h"
#include "../proc.h"
#include "last.h"

#define RECORDS_PER_CPU	3	/* a task or softirq, a hard interrupt, an NMI */
#define READ_TRIES	3

struct last_record {
	u32 sequence;	/* odd while it is written */
	u64 stamp;
	struct marker_starter who;
	u64 args[];
};

struct last_point {
	struct list_head node;
	const struct marker_point *point;
	size_t size;
	void __percpu *records;
};

static struct marker_last *hook_last(const struct marker_hook *hook)
{
	return container_of(hook->link->probe, struct marker_last, probe);
}

static void last_hit(const struct marker_hook *hook, const u64 *args)
{
	const struct last_point *kept = hook->data;
	struct last_record *record = this_cpu_ptr(kept->records);
	u32 sequence;
	int i;

	for (i = 1;; i++, record = (void *)record + kept->size) {
		sequence = READ_ONCE(record->sequence);
		if (!(sequence & 1) && cmpxchg_local(&record->sequence, sequence, sequence + 1) == sequence)
			break;
		/* Those that this one interrupted are about to record the same moment. */
		if (i == RECORDS_PER_CPU)
			return;
	}
	/* Pairs with smp_rmb() in read_record(). */
	smp_wmb();
	record->stamp = marker_mono_ns();
	marker_starter_init(&record->who);
	memcpy(record->args, args, marker_args_size(&hook->point->format, args));
	/* Pairs with the acquire in read_record(). */
	smp_store_release(&record->sequence, sequence + 2);
}

static bool read_record(const struct last_record *record, struct last_record *copy, size_t size)
{
	/* Pairs with the release in last_hit(). */
	u32 sequence = smp_load_acquire(&record->sequence);

	/* Checked below. */
	data_race(memcpy(copy, record, size));
	/* Pairs with smp_wmb() in last_hit(). */
	smp_rmb();
	return !(sequence & 1) && READ_ONCE(record->sequence) == sequence;
}

/* Return: false if the point is firing too often to be read. */
static bool read_newest(const struct last_point *kept, struct last_record *newest)
{
	const struct last_record *record, *found = NULL;
	unsigned int cpu, i;

	for_each_possible_cpu(cpu) {
		for (i = 0; i < RECORDS_PER_CPU; i++) {
			record = per_cpu_ptr(kept->records, cpu) + i * kept->size;
			/* A stamp that changes under us is a recent one. */
			if (!found || data_race(record->stamp > found->stamp))
				found = record;
		}
	}
	for (i = 0; i < READ_TRIES; i++)
		if (read_record(found, newest, kept->size))
			return true;
	return false;
}

static void show_point(struct seq_file *m, const struct last_point *kept, struct last_record *newest)
{
	const struct marker_point *point = kept->point;
	bool whole = read_newest(kept, newest);
	s64 age = whole ? marker_mono_ns() - newest->stamp : 0;

	if ((whole && !newest->stamp) || !marker_point_is_live(point))
		return;
	seq_printf(m, "last name=%s point=%s age_ns=%lld", point->marker->name, point->name,
		   max(age, 0LL));
	if (whole) {
		marker_show_starter(m, &newest->who);
		marker_show_args(m, &point->format, newest->args);
	}
	seq_putc(m, '\n');
}

int marker_last_show(struct seq_file *m, struct marker_last *last)
{
	struct last_record *newest = kmalloc(sizeof(*newest) + MARKER_ARGS_SIZE_MAX, GFP_KERNEL);
	const struct last_point *kept;

	if (!newest)
		return -ENOMEM;
	mutex_lock(&last->lock);
	list_for_each_entry(kept, &last->points, node)
		show_point(m, kept, newest);
	mutex_unlock(&last->lock);
	kfree(newest);
	return 0;
}

static int last_connect(struct marker_hook *hook)
{
	struct last_point *kept = kzalloc(sizeof(*kept), GFP_KERNEL);
	const struct marker_format *format = &hook->point->format;
	struct marker_last *last = hook_last(hook);

	if (!kept)
		return -ENOMEM;
	kept->point = hook->point;
	kept->size = sizeof(struct last_record) + format->nr_args * sizeof(u64) +
		     (format->copied ? MARKER_COPIES_MAX : 0);
	kept->records = __alloc_percpu(RECORDS_PER_CPU * kept->size, __alignof__(struct last_record));
	if (!kept->records) {
		kfree(kept);
		return -ENOMEM;
	}
	hook->data = kept;
	mutex_lock(&last->lock);
	list_add_tail(&kept->node, &last->points);
	mutex_unlock(&last->lock);
	return 0;
}

static void last_disconnect(struct marker_hook *hook)
{
	struct last_point *kept = hook->data;

	free_percpu(kept->records);
	kfree(kept);
}

/* The caller registers last->probe, and does not show it once that is unregistered. */
void marker_last_init(struct marker_last *last, const char *pattern)
{
	last->probe = (struct marker_probe){
		.name = "silent",
		.pattern = pattern,
		.hit = last_hit,
		.connect = last_connect,
		.disconnect = last_disconnect,
	};
	mutex_init(&last->lock);
	INIT_LIST_HEAD(&last->points);
}
