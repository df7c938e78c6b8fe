/* SPDX-License-Identifier: GPL-2.0 */
/* What the KUnit suites share. Include it before any source of marker.ko. */
#ifndef CORE_UNIT_H
#define CORE_UNIT_H

#include <kunit/test.h>
#include <linux/marker_probe.h>
#include <linux/prandom.h>

/* A suite's own copy of a source must not clash with marker.ko's. */
#undef EXPORT_SYMBOL_GPL
#define EXPORT_SYMBOL_GPL(symbol)

static struct rnd_state unit_random_state;

static inline u32 random_below(u32 limit)
{
	return prandom_u32_state(&unit_random_state) % limit;
}

static inline u64 random_u64(void)
{
	u64 high = prandom_u32_state(&unit_random_state);

	return high << 32 | prandom_u32_state(&unit_random_state);
}

#define random_of(array) ((array)[random_below(ARRAY_SIZE(array))])

static inline int unit_seed(struct kunit *test)
{
	prandom_seed_state(&unit_random_state, 1);
	return 0;
}

static inline void *unit_alloc(struct kunit *test, size_t size)
{
	void *memory = kunit_kzalloc(test, size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, memory);
	return memory;
}

/* Every case starts from the same seed. */
#define unit_suite(...)								\
static struct kunit_case unit_cases[] = { __VA_ARGS__, {} };			\
static struct kunit_suite unit = {						\
	.name = KBUILD_MODNAME, .init = unit_seed, .test_cases = unit_cases,	\
};										\
kunit_test_suite(unit);								\
MODULE_DESCRIPTION("Unit tests of marker.ko");					\
MODULE_LICENSE("GPL")

#endif
