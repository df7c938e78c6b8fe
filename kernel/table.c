// SPDX-License-Identifier: GPL-2.0
/* The cookie table's memory and its less travelled paths. table.h has the protocol. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/random.h>
#include <linux/vmalloc.h>

#include "keys.h"
#include "table.h"

#define MIN_SLOTS		16
#define MAX_SLOTS		(COOKIE_INDEX_MASK + 1)
#define EVICTION_SAMPLES	64
#define MIN_HELD		3	/* a name with fewer slots loses none */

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
	if (cookie_is_local(slot->interval.id))
		slot_free_local(slot, slot_start(slot)->marker->held);
	else
		slot_free_remote(slot);
}

/* Return: a free slot of this CPU with its id and source set, or NULL. */
struct marker_slot *marker_slot_take(const struct marker_source *source)
{
	struct marker_slot *slot;
	unsigned long cookie = slot_take(source->point->marker->held, &slot);

	if (!cookie)
		return NULL;
	slot_assign(slot, cookie, source);
	return slot;
}

static int held_by(const struct marker *marker)
{
	return this_cpu_read(*marker->held);
}

/* The search for a slot to reclaim. */
struct hunt {
	struct marker_slot *slots;
	const struct marker *hog;
	u32 random;
	int tries;
};

struct candidate {
	struct marker_slot *slot;
	unsigned long cookie;
	u64 began;
};

/* Find an open slot, other than @a and @b, of the name that holds most or nearly so. */
static __always_inline bool sample(struct hunt *hunt, struct candidate *found,
				   const struct marker_slot *a, const struct marker_slot *b)
{
	while (hunt->tries--) {
		const struct marker *marker;

		/* A linear congruential generator: cheap, and safe in an NMI. */
		hunt->random = hunt->random * 1664525 + 1013904223;
		found->slot = &hunt->slots[reciprocal_scale(hunt->random, marker_nr_slots)];
		found->cookie = slot_cookie(found->slot);
		if (unlikely(!found->cookie || found->slot == a || found->slot == b))
			continue;
		found->began = slot_peek(found->slot, interval.began);
		marker = slot_start(found->slot)->marker;
		if (likely(marker == hunt->hog))
			return true;
		if (held_by(marker) > held_by(hunt->hog))
			hunt->hog = marker;
		if (held_by(marker) >= held_by(hunt->hog) - held_by(hunt->hog) / 8)
			return true;
	}
	return false;
}

/*
 * Claim an open slot of this CPU, whose table is full, from the name that holds
 * most (or nearly, so that many leaking names share the cost). Of three such
 * slots, the oldest may be stuck and the newest about to end: take the other.
 */
struct marker_slot *marker_slot_evict(const struct marker *starter)
{
	const struct marker *known = this_cpu_read(marker_tables.hog);
	struct hunt hunt = {
		.slots = this_cpu_read(marker_tables.slots),
		.random = this_cpu_read(marker_tables.random),
		.tries = EVICTION_SAMPLES,
	};
	struct candidate a, b, c;
	bool found;

	hunt.hog = known && (known == starter || held_by(known) > held_by(starter)) ? known : starter;
	/* What was sampled before a greater hog turned up does not count. */
	do {
		known = hunt.hog;
		found = sample(&hunt, &a, NULL, NULL) && sample(&hunt, &b, a.slot, NULL) &&
			sample(&hunt, &c, a.slot, b.slot);
	} while (unlikely(found && known != hunt.hog));
	this_cpu_write(marker_tables.random, hunt.random);
	this_cpu_write(marker_tables.hog, hunt.hog);
	if (!found || held_by(known) < MIN_HELD)
		return NULL;

	/* Leave the middle one in b. */
	if ((a.began < b.began) != (b.began < c.began))
		b = (a.began < b.began) == (a.began < c.began) ? c : a;
	return slot_claim(b.slot, b.cookie) ? b.slot : NULL;
}

/* Return: whether @slot is open, and @copy then holds one interval, not parts of two. */
bool marker_slot_snapshot(const struct marker_slot *slot, struct marker_slot *copy)
{
	unsigned long cookie = slot_cookie(slot);

	if (!cookie)
		return false;
	/* Checked below. */
	data_race(memcpy(copy, slot, sizeof(*copy)));
	/* A step may be under way. Pairs with the release in step_done(). */
	copy->interval.step = smp_load_acquire(&slot->interval.step);
	copy->interval.step_ns = READ_ONCE(slot->interval.step_ns);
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
