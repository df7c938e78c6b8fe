// SPDX-License-Identifier: GPL-2.0
/* The cookie table's memory and its less travelled paths. table.h has the protocol. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/prandom.h>
#include <linux/random.h>
#include <linux/vmalloc.h>

#include "keys.h"
#include "table.h"

#define MIN_SLOTS		16
#define MAX_SLOTS		(COOKIE_INDEX_MASK + 1)
#define EVICTION_SAMPLES	64

static_assert(CONFIG_NR_CPUS << MARKER_INDEX_BITS <= SLOT_HANDED);

DEFINE_PER_CPU_ALIGNED(struct marker_table, marker_tables);
unsigned int marker_nr_slots __read_mostly = 4096;
static bool allocated;

static int set_slots(const char *text, const struct kernel_param *param)
{
	int err = param_set_uint_minmax(text, param, MIN_SLOTS, MAX_SLOTS);

	if (err)
		pr_err("slots must be a number from %d to %lu\n", MIN_SLOTS, MAX_SLOTS);
	return err;
}

static const struct kernel_param_ops slots_ops = { .set = set_slots, .get = param_get_uint };
module_param_cb(slots, &slots_ops, &marker_nr_slots, 0444);
MODULE_PARM_DESC(slots, "Intervals that can be open on each CPU (default 4096)");

/* Give back a slot, of any CPU, that the caller owns. */
void marker_slot_free(struct marker_slot *slot)
{
	unsigned long cookie = slot->interval.id + COOKIE_GENERATION, head, *list;

	if (cookie_is_local(cookie)) {
		slot_free_local(slot, slot_start(slot)->marker->held);
		return;
	}
	list = &per_cpu(marker_tables, cookie_cpu(cookie)).returned;
	head = READ_ONCE(*list);
	/* The release pairs with the acquires in take_returned(). */
	do {
		WRITE_ONCE(slot->next, head);
	} while (!try_cmpxchg_release(list, &head, cookie));
}

static unsigned long take_returned(int __percpu *held, struct marker_slot **slot)
{
	unsigned long *list = &this_cpu_ptr(&marker_tables)->returned;
	unsigned long cookie;

	do {
		/* Pairs with the release in marker_slot_free(). */
		cookie = smp_load_acquire(list);
		if (!cookie)
			return 0;
		*slot = local_slot(cookie);
	} while (cmpxchg_acquire(list, cookie, READ_ONCE((*slot)->next)) != cookie);

	/* Only the home CPU writes these counts, so a slot counts as held until now. */
	this_cpu_dec(*slot_start(*slot)->marker->held);
	this_cpu_inc(*held);
	return cookie;
}

/* Return: a free slot of this CPU with its id and source set, or NULL. */
struct marker_slot *marker_slot_take(const struct marker_source *source)
{
	int __percpu *held = source->point->marker->held;
	struct marker_slot *slot;
	unsigned long cookie = slot_take_local(held, &slot) ?: take_returned(held, &slot);

	if (!cookie)
		return NULL;
	slot->interval.id = cookie;
	WRITE_ONCE(slot->interval.source, source);
	return slot;
}

static int held_by(const struct marker *marker)
{
	return this_cpu_read(*marker->held);
}

static struct marker_slot *random_slot(struct marker_table *table)
{
	u32 random = next_pseudo_random32(READ_ONCE(table->random));

	WRITE_ONCE(table->random, random);
	return &table->slots[reciprocal_scale(random, marker_nr_slots)];
}

struct candidate {
	struct marker_slot *slot;
	unsigned long cookie;
	u64 began;
};

static const struct candidate *middle_aged(const struct candidate *three)
{
	const struct candidate *older = &three[0], *newer = &three[1];

	if (older->began > newer->began)
		swap(older, newer);
	if (three[2].began < older->began)
		return older;
	return three[2].began > newer->began ? newer : &three[2];
}

/*
 * Claim an open slot of this CPU, whose table is full, from the name that holds
 * most (or nearly, so that many leaking names share the cost). Of three such
 * slots, the oldest may be stuck and the newest about to end: take the other.
 */
struct marker_slot *marker_slot_evict(const struct marker *starter)
{
	struct marker_table *table = this_cpu_ptr(&marker_tables);
	const struct marker *hog = READ_ONCE(table->hog);
	struct candidate found[3];
	int nr = 0, most, i;

	if (!hog || held_by(starter) > held_by(hog))
		hog = starter;
	most = held_by(hog);

	for (i = 0; i < EVICTION_SAMPLES; i++) {
		struct marker_slot *slot = random_slot(table);
		unsigned long cookie = slot_cookie(slot);
		const struct candidate *victim;
		int held;

		if (!cookie || (nr > 0 && slot == found[0].slot) ||
		    (nr > 1 && slot == found[1].slot))
			continue;
		held = held_by(slot_start(slot)->marker);
		if (held > most) {
			hog = slot_start(slot)->marker;
			most = held;
			nr = 0;
		}
		if (held < (int)ARRAY_SIZE(found) || held < most - most / 8)
			continue;
		found[nr++] = (struct candidate){ slot, cookie, data_race(slot->began) };
		if (nr < ARRAY_SIZE(found))
			continue;

		victim = middle_aged(found);
		if (slot_claim(victim->slot, victim->cookie)) {
			WRITE_ONCE(table->hog, hog);
			return victim->slot;
		}
		nr = 0;
	}
	WRITE_ONCE(table->hog, hog);
	return NULL;
}

/* Return: whether @slot is open, and @copy then holds one interval, not parts of two. */
bool marker_slot_snapshot(const struct marker_slot *slot, struct marker_slot *copy)
{
	unsigned long cookie = slot_cookie(slot);

	if (!cookie)
		return false;
	data_race(memcpy(copy, slot, sizeof(*copy)));
	/* Pairs with the cmpxchg() in slot_claim(), which precedes any reuse. */
	smp_rmb();
	return slot_cookie(slot) == cookie;
}

/* Return: the slot at @position, counting through all CPUs, or NULL past the last. */
struct marker_slot *marker_slot_at(unsigned long position)
{
	unsigned int cpu;

	/* Pairs with the release in marker_table_alloc(). */
	if (!smp_load_acquire(&allocated) || position / marker_nr_slots >= num_possible_cpus())
		return NULL;
	cpu = cpumask_nth(position / marker_nr_slots, cpu_possible_mask);
	return per_cpu(marker_tables, cpu).slots + position % marker_nr_slots;
}

static int alloc_slots(unsigned int cpu)
{
	struct marker_table *table = per_cpu_ptr(&marker_tables, cpu);
	unsigned int i = marker_nr_slots;

	table->slots = vzalloc_node(array_size(i, sizeof(*table->slots)), cpu_to_node(cpu));
	if (!table->slots)
		return -ENOMEM;
	table->first = cpu << MARKER_INDEX_BITS;
	table->origin = (unsigned long)table->slots - table->first * sizeof(*table->slots);
	table->random = get_random_u32();
	table->free = 0;
	/* Random generations, so that a cookie from before a reload matches nothing. */
	while (i--) {
		table->slots[i].state = SLOT_FREE;
		table->slots[i].next = table->free;
		table->free = (u64)get_random_u32() << 32 | COOKIE_VALID | (table->first + i);
	}
	return 0;
}

/* Allocate the table unless that is done. It stays until marker.ko leaves. */
int marker_table_alloc(void)
{
	unsigned int cpu;
	int err;

	if (allocated)
		return 0;
	for_each_possible_cpu(cpu) {
		err = alloc_slots(cpu);
		if (err)
			goto fail;
	}
	err = marker_keys_alloc(marker_nr_slots * num_possible_cpus());
	if (err)
		goto fail;
	/* Pairs with the acquire in marker_slot_at(). */
	smp_store_release(&allocated, true);
	return 0;
fail:
	marker_table_free();
	return err;
}

void marker_table_free(void)
{
	unsigned int cpu;

	marker_keys_free();
	for_each_possible_cpu(cpu) {
		vfree(per_cpu(marker_tables, cpu).slots);
		per_cpu(marker_tables, cpu).slots = NULL;
	}
}
