/* SPDX-License-Identifier: GPL-2.0 */
/* A probe that records what it is told. Each start's first argument is a token. */
#ifndef CORE_SPY_H
#define CORE_SPY_H

#include "core_unit.h"

struct spy {
	struct marker_probe probe;
	struct marker_link *link;
	unsigned int hits, starts, steps, ends, abandons[MARKER_NR_CAUSES];
	unsigned int wrong_saved;
	u64 token;	/* of the last interval to end or be abandoned */
	u64 ns;
	char end_text[32];
	const struct marker_interval *interval;
	void (*in_step)(void);
	bool stepping, overlapped;
};

static inline struct spy *hook_spy(const struct marker_hook *hook)
{
	return container_of(hook->link->probe, struct spy, probe);
}

static inline void spy_hit(const struct marker_hook *hook, const u64 *args)
{
	hook_spy(hook)->hits++;
}

static inline void spy_start(const struct marker_hook *hook, const struct marker_interval *interval,
			     const u64 *args)
{
	u64 *saved = marker_saved(hook, interval);

	*saved = args[0] ^ (unsigned long)hook_spy(hook);
	hook_spy(hook)->interval = interval;
	hook_spy(hook)->starts++;
}

static inline struct spy *spy_check(const struct marker_hook *hook,
				    const struct marker_interval *interval)
{
	struct spy *spy = hook_spy(hook);

	spy->token = interval->args[0];
	spy->overlapped |= spy->stepping;
	if (spy->probe.start && *(u64 *)marker_saved(hook, interval) != (spy->token ^ (unsigned long)spy))
		spy->wrong_saved++;
	return spy;
}

static inline void spy_step(const struct marker_hook *hook, const struct marker_interval *interval,
			    const u64 *args, u64 ns)
{
	struct spy *spy = spy_check(hook, interval);

	spy->steps++;
	spy->stepping = true;
	if (spy->in_step)
		spy->in_step();
	spy->stepping = false;
}

static inline void spy_end(const struct marker_hook *hook, const struct marker_interval *interval,
			   const u64 *args, u64 ns)
{
	struct spy *spy = spy_check(hook, interval);

	spy->ends++;
	spy->ns = ns;
	if (hook->point->format.nr_fields)
		marker_field_snprint(spy->end_text, sizeof(spy->end_text), hook->point->format.fields, args);
}

static inline void spy_abandon(const struct marker_hook *hook, const struct marker_interval *interval,
			       enum marker_cause cause)
{
	spy_check(hook, interval)->abandons[cause]++;
}

static inline int spy_attach(struct marker_link *link)
{
	container_of(link->probe, struct spy, probe)->link = link;
	return 0;
}

/* With no start callback and no company, a probe gets the solo handlers. */
static inline void spy_init(struct spy *spy, const char *pattern, bool saves)
{
	*spy = (struct spy){
		.probe = {
			.name = "spy", .pattern = pattern, .saved_size = saves ? sizeof(u64) : 0,
			.start = saves ? spy_start : NULL, .step = spy_step, .end = spy_end,
			.abandon = spy_abandon, .attach = spy_attach,
		},
	};
}

static inline void unregister_action(void *probe)
{
	marker_probe_unregister(probe);
}

/* Register @probe until the case ends. */
static inline void unit_register(struct kunit *test, struct marker_probe *probe)
{
	KUNIT_ASSERT_EQ(test, marker_probe_register(probe), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, unregister_action, probe), 0);
}

static inline struct spy *new_spy(struct kunit *test, const char *pattern, bool saves)
{
	struct spy *spy = unit_alloc(test, sizeof(*spy));

	spy_init(spy, pattern, saves);
	unit_register(test, &spy->probe);
	return spy;
}

static inline struct marker_counts spy_counts(const struct spy *spy)
{
	struct marker_counts counts;

	marker_link_counts(spy->link, &counts);
	return counts;
}

#endif
