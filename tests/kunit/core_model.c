// SPDX-License-Identifier: GPL-2.0
/* Random starts, steps, ends, cancels, attaches, detaches and migrations, against a model. */
#include "core_spy.h"

#define NR_IDS		12
#define NR_SPIES	3
#define NR_MOVES	20000

/* An even id pairs by cookie, and an odd one by key. */
static struct operation {
	long cookie;
	long token;
	unsigned long watchers;	/* the spies that saw it start and are still there */
} operations[NR_IDS];

static struct tally {
	u64 started, steps, ends, cancelled, restarted, unmatched, token;
} model[NR_SPIES];

static struct spy spies[NR_SPIES];
static unsigned long attached;

static void start(int id, long token)
{
	struct operation *op = &operations[id];
	int i;

	if (id % 2)
		trace_mark_start_key(model_op, id / 2, "token %ld", token);
	else
		op->cookie = trace_mark_start(model_op, "token %ld", token);
	for_each_set_bit(i, &attached, NR_SPIES) {
		model[i].started++;
		if (id % 2 && op->watchers & BIT(i)) {
			model[i].restarted++;
			model[i].token = op->token;
		}
	}
	op->token = token;
	op->watchers = attached;
}

static void step(int id)
{
	struct operation *op = &operations[id];
	int i;

	if (id % 2)
		trace_mark_step_key(model_op, id / 2, half, MARK_NOARGS);
	else
		trace_mark_step(model_op, op->cookie, half, MARK_NOARGS);
	for_each_set_bit(i, &op->watchers, NR_SPIES) {
		model[i].steps++;
		model[i].token = op->token;
	}
}

static void finish(int id, bool cancel)
{
	struct operation *op = &operations[id];
	int i;

	if (id % 2 && cancel)
		trace_mark_cancel_key(model_op, id / 2);
	else if (id % 2)
		trace_mark_end_key(model_op, id / 2, MARK_NOARGS);
	else if (cancel)
		trace_mark_cancel(model_op, op->cookie);
	else
		trace_mark_end(model_op, op->cookie, MARK_NOARGS);
	for_each_set_bit(i, &attached, NR_SPIES) {
		if (op->watchers & BIT(i)) {
			model[i].cancelled += cancel;
			model[i].ends += !cancel;
			model[i].token = op->token;
		} else {
			model[i].unmatched++;
		}
	}
	op->watchers = 0;
}

static void attach_or_detach(struct kunit *test, int i)
{
	attached ^= BIT(i);
	if (attached & BIT(i)) {
		model[i] = (struct tally){};
		spy_init(&spies[i], "model_op", !random_below(3));
		KUNIT_ASSERT_EQ(test, marker_probe_register(&spies[i].probe), 0);
		return;
	}
	marker_probe_unregister(&spies[i].probe);
	for (int id = 0; id < NR_IDS; id++)
		operations[id].watchers &= ~BIT(i);
}

static void compare(struct kunit *test, int i, int move)
{
	const struct spy *spy = &spies[i];
	struct marker_counts counts = spy_counts(spy);
	struct tally real = {
		counts.started, spy->steps, spy->ends, counts.abandoned[MARKER_CANCELLED],
		counts.abandoned[MARKER_RESTARTED], counts.unmatched, spy->token,
	};

	KUNIT_EXPECT_MEMEQ_MSG(test, &real, &model[i], sizeof(real), "move %d, spy %d", move, i);
	KUNIT_ASSERT_TRUE(test, !memcmp(&real, &model[i], sizeof(real)) && !spy->wrong_saved);
}

static void random_moves(struct kunit *test)
{
	int i;

	for (i = 0; i < NR_SPIES; i++)
		KUNIT_ASSERT_EQ(test, kunit_add_action(test, unregister_action, &spies[i].probe), 0);
	for (int move = 1; move <= NR_MOVES; move++) {
		int id = random_below(NR_IDS), dice = random_below(200);

		if (dice < 1)
			attach_or_detach(test, random_below(NR_SPIES));
		else if (dice < 3)
			set_cpus_allowed_ptr(current, cpumask_of(random_below(2)));
		else if (dice < 80)
			start(id, move);
		else if (dice < 120)
			step(id);
		else
			finish(id, dice >= 180);
		for_each_set_bit(i, &attached, NR_SPIES)
			compare(test, i, move);
	}
}

unit_suite(KUNIT_CASE(random_moves));
