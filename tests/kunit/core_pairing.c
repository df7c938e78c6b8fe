// SPDX-License-Identifier: GPL-2.0
/* Pairing at its edges: bad cookies, scopes, a bad clock, and whatever meets a running step. */
#include <linux/hw_breakpoint.h>

#include "core_spy.h"

#include "../../kernel/table.h"

static long running;

static noinline long start(long token)
{
	return trace_mark_start(edge_op, "token %ld", token);
}

static noinline void end(long cookie)
{
	trace_mark_end(edge_op, cookie, "ret %d", 0);
}

static noinline void step(long cookie)
{
	trace_mark_step(edge_op, cookie, half, MARK_NOARGS);
}

/* The solo handlers first, then the general one. */
#define for_each_spy(spy, test, pattern)						\
	for (int saves = 0; saves < 2 && (spy = new_spy(test, pattern, saves));		\
	     marker_probe_unregister(&spy->probe), saves++)

static void garbage_ends_nothing(struct kunit *test)
{
	static long garbage[6 + 64] = { 0, 1, -1 };
	struct spy *spy;

	new_spy(test, "edge_other", false);
	for_each_spy(spy, test, "edge_op") {
		long stale = start(1), cookie, other;
		int nr = 3;

		end(stale);
		cookie = start(2);
		other = trace_mark_start(edge_other, "token %d", 3);
		garbage[nr++] = stale;
		garbage[nr++] = other;
		garbage[nr++] = (long)&cookie;
		for (int bit = 0; bit < 64; bit++)
			garbage[nr++] = cookie ^ BIT(bit);
		for (int i = 0; i < nr + 1000; i++) {
			long value = i < nr ? garbage[i] : random_u64() & (i % 2 ? ~0xfffdf000UL : ~0UL);

			step(value);
			end(value);
			trace_mark_cancel(edge_op, value);
		}
		KUNIT_EXPECT_TRUE(test, spy->ends == 1 && !spy->steps);
		KUNIT_EXPECT_EQ(test, spy_counts(spy).unmatched, 2 * (nr + 1000));
		end(cookie);
		KUNIT_EXPECT_TRUE(test, spy->ends == 2 && spy->token == 2);
	}
}

static void keys_and_cookies_do_not_mix(struct kunit *test)
{
	struct spy *spy = new_spy(test, "edge_mixed", true);
	long cookie = trace_mark_start(edge_mixed, "token %d", 1);

	trace_mark_end_key(edge_mixed, cookie, MARK_NOARGS);
	trace_mark_end_key(edge_mixed, 0, MARK_NOARGS);
	trace_mark_end_key(edge_mixed, -1, MARK_NOARGS);
	trace_mark_start_key(edge_mixed, current, "token %d", 2);
	trace_mark_end(edge_mixed, spy->interval->id, MARK_NOARGS);
	KUNIT_EXPECT_TRUE(test, !spy->ends && spy_counts(spy).unmatched == 4);
	trace_mark_end_key(edge_mixed, current, MARK_NOARGS);
	KUNIT_EXPECT_EQ(test, spy->token, 2);
	trace_mark_end(edge_mixed, cookie, MARK_NOARGS);
	KUNIT_EXPECT_EQ(test, spy->token, 1);
}

static void a_start_that_nobody_wants_still_restarts_its_key(struct kunit *test)
{
	struct spy *spy = unit_alloc(test, sizeof(*spy));

	spy_init(spy, "edge_formats", false);
	spy->probe.format = "%d";
	unit_register(test, &spy->probe);
	trace_mark_start_key(edge_formats, 1, "token %d", 1);
	trace_mark_start_key(edge_formats, 1, "token %d more %d", 2, 2);
	trace_mark_end_key(edge_formats, 1, MARK_NOARGS);
	KUNIT_EXPECT_EQ(test, spy->ends, 0);
	KUNIT_EXPECT_EQ(test, spy->abandons[MARKER_RESTARTED], 1);
}

enum way_out { FALL_OFF, RETURN, BREAK, CONTINUE, GOTO, NR_WAYS };

/* Return: the ends seen just after the block, or -1 if it returned. */
static noinline int leave_scope(const struct spy *spy, enum way_out way)
{
	do {
		trace_mark_scope(edge_scope, "way %d", way);

		if (spy->ends != way)
			return -EINVAL;
		if (way == RETURN)
			return -1;
		if (way == BREAK)
			break;
		if (way == CONTINUE)
			continue;
		if (way == GOTO)
			goto out;
	} while (0);
out:
	return spy->ends;
}

static void a_scope_ends_on_every_way_out(struct kunit *test)
{
	struct spy *spy;

	for_each_spy(spy, test, "edge_scope") {
		for (int way = 0; way < NR_WAYS; way++) {
			KUNIT_EXPECT_EQ(test, leave_scope(spy, way), way == RETURN ? -1 : way + 1);
			KUNIT_EXPECT_TRUE(test, spy->ends == way + 1 && spy->token == way);
		}
	}
}

static void a_scope_outlives_its_probe(struct kunit *test)
{
	struct spy *first = new_spy(test, "edge_scope", false), *second;

	{
		trace_mark_scope(edge_scope, "way %d", 0);

		marker_probe_unregister(&first->probe);
		second = new_spy(test, "edge_scope", false);
	}
	KUNIT_EXPECT_TRUE(test, !first->ends && !second->ends);
	KUNIT_EXPECT_EQ(test, spy_counts(second).unmatched, 1);
}

static void an_end_before_its_start_is_no_sample(struct kunit *test)
{
	struct spy *spy;

	for_each_spy(spy, test, "edge_op") {
		struct spy *finder = new_spy(test, "edge_op", true);
		struct marker_slot *slot;
		long cookie;

		/* The next start on this CPU takes the same slot. */
		migrate_disable();
		end(start(1));
		slot = container_of(finder->interval, struct marker_slot, interval);
		marker_probe_unregister(&finder->probe);
		cookie = start(2);
		migrate_enable();
		KUNIT_ASSERT_EQ(test, slot->interval.id, cookie);

		slot->interval.began += BIT_ULL(50);
		step(cookie);
		end(cookie);
		KUNIT_EXPECT_TRUE(test, spy->ends == 1 && !spy->steps && spy->abandons[MARKER_CLOCK] == 1);
		KUNIT_EXPECT_EQ(test, spy_counts(spy).abandoned[MARKER_CLOCK], 1);
	}
}

/* A marker fired from a step's callback finds the slot held, as an interrupt or another CPU would. */
static struct spy *meet_step(struct kunit *test, void (*intruder)(void))
{
	struct spy *spy = new_spy(test, "edge_op", true);

	spy->in_step = intruder;
	running = start(7);
	step(running);
	KUNIT_EXPECT_TRUE(test, spy->steps == 1 && spy->token == 7);
	KUNIT_EXPECT_FALSE(test, spy->overlapped || spy->wrong_saved);
	return spy;
}

static void end_twice(void)
{
	char text[] = "its own";

	trace_mark_end(edge_op, running, "text %s", text);
	memzero_explicit(text, sizeof(text));
	end(running);
}

static void an_end_meets_a_step(struct kunit *test)
{
	struct spy *spy = meet_step(test, end_twice);

	KUNIT_EXPECT_TRUE(test, spy->ends == 1 && spy->ns > 0);
	KUNIT_EXPECT_STREQ(test, &spy->end_text[0], "its own");
	KUNIT_EXPECT_EQ(test, spy_counts(spy).unmatched, 1);

	/* A slot lost each time would soon show. */
	for (int i = 0; i < 5000; i++) {
		running = start(i);
		step(running);
	}
	KUNIT_EXPECT_EQ(test, spy->ends, 5001);
}

static void cancel_running(void)
{
	trace_mark_cancel(edge_op, running);
}

static void a_cancel_meets_a_step(struct kunit *test)
{
	struct spy *spy = meet_step(test, cancel_running);

	end(running);
	KUNIT_EXPECT_TRUE(test, !spy->ends && spy->abandons[MARKER_CANCELLED] == 1);
}

static void step_running(void)
{
	step(running);
}

static void a_step_meets_a_step(struct kunit *test)
{
	struct spy *spy = meet_step(test, step_running);

	end(running);
	KUNIT_EXPECT_TRUE(test, spy->ends == 1 && spy_counts(spy).lost_steps == 1);
}

static noinline void start_key(void)
{
	trace_mark_start_key(edge_key, 0, "token %ld", ++running);
}

static void a_restart_meets_a_step(struct kunit *test)
{
	struct spy *spy = new_spy(test, "edge_key", true);

	running = 0;
	spy->in_step = start_key;
	start_key();
	trace_mark_step_key(edge_key, 0, half, MARK_NOARGS);
	KUNIT_EXPECT_TRUE(test, spy->abandons[MARKER_RESTARTED] == 1 && spy->token == 1);
	trace_mark_end_key(edge_key, 0, MARK_NOARGS);
	KUNIT_EXPECT_TRUE(test, spy->ends == 1 && spy->token == 2);
	KUNIT_EXPECT_FALSE(test, spy->overlapped || spy->wrong_saved);
}

static void fire_in_trap(struct perf_event *event, struct perf_sample_data *data,
			 struct pt_regs *regs)
{
	long cookie = trace_mark_start(edge_trap, "token %ld", ++running);

	trace_mark_step(edge_trap, cookie, half, MARK_NOARGS);
	trace_mark_end(edge_trap, cookie, MARK_NOARGS);
}

/* A watchpoint on each hook runs a whole interval just as that hook comes off. */
static void a_leaving_probe_gets_no_end_without_its_start(struct kunit *test)
{
	struct spy *older = new_spy(test, "edge_trap", true), *newer = new_spy(test, "edge_trap", true);
	struct perf_event *traps[3];
	struct perf_event_attr attr;
	struct marker_hook *hook;
	int nr = 0;

	running = 0;
	hw_breakpoint_init(&attr);
	attr.bp_type = HW_BREAKPOINT_W;
	attr.bp_len = HW_BREAKPOINT_LEN_8;
	KUNIT_ASSERT_EQ(test, list_count_nodes(&older->link->hooks), ARRAY_SIZE(traps));
	list_for_each_entry(hook, &older->link->hooks, link_node) {
		attr.bp_addr = (unsigned long)&hook->point_node.pprev;
		traps[nr] = perf_event_create_kernel_counter(&attr, -1, current, fire_in_trap, NULL);
		nr += !IS_ERR(traps[nr]);
	}
	marker_probe_stop(&older->probe);
	while (nr--)
		perf_event_release_kernel(traps[nr]);
	KUNIT_EXPECT_EQ(test, newer->ends, ARRAY_SIZE(traps));
	KUNIT_EXPECT_EQ(test, older->wrong_saved, 0);
	KUNIT_EXPECT_EQ(test, older->ends, older->starts);
}

unit_suite(KUNIT_CASE(garbage_ends_nothing), KUNIT_CASE(keys_and_cookies_do_not_mix),
	   KUNIT_CASE(a_start_that_nobody_wants_still_restarts_its_key),
	   KUNIT_CASE(a_scope_ends_on_every_way_out), KUNIT_CASE(a_scope_outlives_its_probe),
	   KUNIT_CASE(an_end_before_its_start_is_no_sample), KUNIT_CASE(an_end_meets_a_step),
	   KUNIT_CASE(a_cancel_meets_a_step), KUNIT_CASE(a_step_meets_a_step),
	   KUNIT_CASE(a_restart_meets_a_step),
	   KUNIT_CASE(a_leaving_probe_gets_no_end_without_its_start));
