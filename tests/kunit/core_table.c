// SPDX-License-Identifier: GPL-2.0
/* The cookie table and the key index, in a copy of their own. */
#include "core_unit.h"

#include "../../kernel/keys.c"
#undef pr_fmt
#include "../../kernel/table.c"

#define NR_SLOTS	4096

static struct name {
	struct marker marker;
	struct marker_point point;
	struct marker_source source;
} names[2];

static struct marker_slot *slots[NR_SLOTS];

static void move_to(struct kunit *test, int cpu)
{
	/* As a per-CPU thread, it may use per-CPU data with preemption on. */
	current->flags |= PF_NO_SETAFFINITY;
	KUNIT_ASSERT_EQ(test, set_cpus_allowed_ptr(current, cpumask_of(cpu)), 0);
}

static void free_table(void *unused)
{
	marker_table_free();
	allocated = false;
	for (int i = 0; i < ARRAY_SIZE(names); i++)
		free_percpu(names[i].marker.held);
}

static void new_table(struct kunit *test)
{
	int cpu;

	move_to(test, 0);
	for (struct name *name = names; name < names + ARRAY_SIZE(names); name++) {
		name->marker = (struct marker){ .held = alloc_percpu(int), .seed = random_u64() };
		name->point = (struct marker_point){ .marker = &name->marker, .keyed = true };
		name->source.point = &name->point;
	}
	for_each_possible_cpu(cpu)
		per_cpu(marker_tables, cpu) = (struct marker_table){};
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_table, NULL), 0);
	KUNIT_ASSERT_EQ(test, marker_table_alloc(), 0);
}

static struct marker_slot *open_slot(struct name *name, u64 began)
{
	struct marker_slot *slot = marker_slot_take(&name->source);

	if (slot) {
		slot->interval.began = began;
		slot_publish(slot, slot->interval.id);
	}
	return slot;
}

static void close_slot(struct kunit *test, struct marker_slot *slot)
{
	KUNIT_ASSERT_TRUE(test, slot_claim(slot, slot->interval.id));
	marker_slot_free(slot);
}

static void fill(struct kunit *test, struct name *name, int first, int end)
{
	for (int i = first; i < end; i++) {
		slots[i] = open_slot(name, i);
		KUNIT_ASSERT_NOT_NULL(test, slots[i]);
		KUNIT_ASSERT_PTR_EQ(test, cookie_slot(slots[i]->interval.id), slots[i]);
	}
}

static void slots_come_home_from_another_cpu(struct kunit *test)
{
	new_table(test);
	for (int round = 0; round < 2; round++) {
		move_to(test, 0);
		fill(test, &names[round], 0, NR_SLOTS);
		KUNIT_EXPECT_NULL(test, open_slot(&names[round], 0));
		KUNIT_EXPECT_EQ(test, held_by(&names[round].marker), NR_SLOTS);
		KUNIT_EXPECT_EQ(test, held_by(&names[!round].marker), 0);
		move_to(test, 1);
		for (int i = 0; i < NR_SLOTS; i++)
			close_slot(test, slots[i]);
	}
}

static void a_cookie_claims_once(struct kunit *test)
{
	struct marker_slot *slot, copy;
	unsigned long cookie;

	new_table(test);
	slot = open_slot(names, 0);
	cookie = slot->interval.id;
	KUNIT_EXPECT_TRUE(test, marker_slot_snapshot(slot, &copy));
	close_slot(test, slot);
	KUNIT_EXPECT_FALSE(test, marker_slot_snapshot(slot, &copy));
	KUNIT_EXPECT_FALSE(test, slot_claim(slot, cookie));
	KUNIT_ASSERT_PTR_EQ(test, open_slot(names, 0), slot);
	KUNIT_EXPECT_FALSE(test, slot_claim(slot, cookie));
	KUNIT_EXPECT_FALSE(test, slot_hold(slot, cookie));
}

static void eviction_spares_the_few_and_the_oldest(struct kunit *test)
{
	struct name *stuck = &names[0], *leaker = &names[1];

	new_table(test);
	fill(test, stuck, 0, 100);
	fill(test, leaker, 100, NR_SLOTS);
	for (int i = 0; i < 5 * NR_SLOTS; i++) {
		struct marker_slot *victim = marker_slot_evict(&names[i % 1000 != 0].marker);

		KUNIT_ASSERT_NOT_NULL(test, victim);
		KUNIT_ASSERT_PTR_EQ(test, slot_start(victim), &leaker->point);
		KUNIT_ASSERT_PTR_NE(test, victim, slots[100]);
		marker_slot_free(victim);
		KUNIT_ASSERT_NOT_NULL(test, open_slot(leaker, NR_SLOTS + i));
	}
}

static struct marker_slot *open_key(struct name *name, u64 key)
{
	struct marker_slot *slot = marker_slot_take(&name->source);

	if (!marker_key_insert(key_hash(name->marker.seed, key), slot, key)) {
		marker_slot_free(slot);
		return NULL;
	}
	slot_publish(slot, slot->interval.id);
	return slot;
}

static struct marker_slot *find_key(struct name *name, u64 key)
{
	struct marker_slot *slot;

	return marker_key_find(&name->marker, key, &slot) ? slot : NULL;
}

/* Close the first @nr slots, oldest first. Each must be found until then, and leave no trace. */
static void close_keys(struct kunit *test, int nr)
{
	for (int i = 0; i < nr; i++) {
		u64 key = slots[i]->key;

		KUNIT_ASSERT_PTR_EQ(test, find_key(names, key), slots[i]);
		KUNIT_ASSERT_NULL(test, find_key(&names[1], key));
		marker_key_remove(slots[i]);
		close_slot(test, slots[i]);
		KUNIT_ASSERT_NULL(test, find_key(names, key));
	}
	KUNIT_EXPECT_NULL(test, memchr_inv(marker_key_buckets, 0, (marker_nr_key_buckets + MAX_PROBES) *
					   sizeof(*marker_key_buckets)));
}

static void regular_keys_spread_out(struct kunit *test)
{
	static const u64 runs[][2] = {
		{ 0, 1 }, { 0xffff888000000000, 64 }, { 0xffff888000000000, 4096 }, { 0, BIT(32) },
		{ 0, BIT(52) }, { U64_MAX, -1 },
	};

	new_table(test);
	for (int run = 0; run < ARRAY_SIZE(runs); run++) {
		int passed = 0;

		for (int i = 0; i < NR_SLOTS; i++) {
			slots[i] = open_key(names, runs[run][0] + i * runs[run][1]);
			KUNIT_ASSERT_NOT_NULL(test, slots[i]);
		}
		for (int i = 0; i < marker_nr_key_buckets; i++)
			passed += atomic_read(&marker_key_buckets[i].passed);
		KUNIT_EXPECT_LT_MSG(test, passed, NR_SLOTS / 20, "stride %llx", runs[run][1]);
		close_keys(test, NR_SLOTS);
	}
}

/* In the last bucket, whose overflow is nearest to the end of the index. */
static void a_full_bucket_overflows_and_then_refuses(struct kunit *test)
{
	int nr = 0;

	new_table(test);
	for (u64 key = 0; nr < NR_SLOTS; key++) {
		if (key_home(key_hash(names->marker.seed, key)) != &marker_key_buckets[marker_nr_key_buckets - 1])
			continue;
		slots[nr] = open_key(names, key);
		if (!slots[nr])
			break;
		nr++;
	}
	KUNIT_EXPECT_EQ(test, nr, MAX_PROBES * KEY_BUCKET_ENTRIES);
	close_keys(test, nr);
}

static void equal_hashes_are_told_apart(struct kunit *test)
{
	new_table(test);
	names[1].marker.seed = names[0].marker.seed;
	slots[0] = open_key(names, 7);
	slots[0]->key = 8;
	KUNIT_EXPECT_NULL(test, find_key(names, 7));
	slots[0]->key = 7;
	close_keys(test, 1);
}

unit_suite(KUNIT_CASE(slots_come_home_from_another_cpu), KUNIT_CASE(a_cookie_claims_once),
	   KUNIT_CASE(eviction_spares_the_few_and_the_oldest), KUNIT_CASE(regular_keys_spread_out),
	   KUNIT_CASE(a_full_bucket_overflows_and_then_refuses),
	   KUNIT_CASE(equal_hashes_are_told_apart));
