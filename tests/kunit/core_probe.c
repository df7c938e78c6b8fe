// SPDX-License-Identifier: GPL-2.0
/* The probe API: matching, arguments, registering and refusing. */
#include "core_spy.h"

static char seen[128];
static int evaluated;

#define note(...) scnprintf(seen + strlen(seen), sizeof(seen) - strlen(seen), __VA_ARGS__)

/* Return: what the probes noted. */
static noinline const char *fire_all(void)
{
	seen[0] = '\0';
	trace_mark(unit_read, "fd %d len %zu dev %s\n", -1, SIZE_MAX, "sda");
	trace_mark(unit_eight, "%hhd %hu %d %u %ld %lx %c %s", -1, 2, -3, 4, -5L, 6L, 'a', "8");
	trace_mark(unit_none, MARK_NOARGS);
	trace_mark(unit_lazy, "n %d", ++evaluated);
	return seen;
}

MARKER_PROBE(on_read, "unit_*", "%i %lu %s", (int, fd), (size_t, len), (const char *, dev))
{
	note("%s %d %zx %s;", hook->point->name, fd, len, dev);
}

MARKER_PROBE(on_nothing, "unit_*", MARK_NOARGS)
{
	note("%s;", hook->point->name);
}

MARKER_PROBE(on_misfit, "unit_lazy", "%s", (const char *, text))
{
	note("misfit;");
}

static void the_format_picks_the_callback(struct kunit *test)
{
	unit_register(test, &on_read);
	unit_register(test, &on_nothing);
	KUNIT_EXPECT_STREQ(test, fire_all(), "unit_read -1 ffffffffffffffff sda;unit_none;");
}

static void a_misfit_is_never_called_and_arms_nothing(struct kunit *test)
{
	evaluated = 0;
	unit_register(test, &on_misfit);
	KUNIT_EXPECT_STREQ(test, fire_all(), "");
	KUNIT_EXPECT_EQ(test, evaluated, 0);
}

static void walk(const struct marker_hook *hook, const u64 *args)
{
	const struct marker_field *field;
	char value[32];

	marker_for_each_field(field, &hook->point->format) {
		marker_field_snprint(value, sizeof(value), field, args);
		note("%s=%s ", field->name, value);
	}
}

static void a_probe_walks_any_format(struct kunit *test)
{
	static struct marker_probe walker = { .pattern = "unit_[re]*", .hit = walk };

	unit_register(test, &walker);
	KUNIT_EXPECT_STREQ(test, fire_all(),
			   "fd=-1 len=18446744073709551615 dev=sda arg0=-1 arg1=2 arg2=-3 arg3=4 arg4=-5 arg5=6 arg6=97 arg7=8 ");
}

static struct spy *hit_spy(struct kunit *test, const char *pattern)
{
	struct spy *spy = unit_alloc(test, sizeof(*spy));

	spy->probe = (struct marker_probe){ .pattern = pattern, .hit = spy_hit, .attach = spy_attach };
	return spy;
}

static void many_probes_come_and_go(struct kunit *test)
{
	struct spy *spies[20];

	evaluated = 0;
	for (int i = 0; i < ARRAY_SIZE(spies); i++) {
		spies[i] = hit_spy(test, "unit_lazy");
		unit_register(test, &spies[i]->probe);
		fire_all();
	}
	for (int i = 0; i < ARRAY_SIZE(spies); i++) {
		marker_probe_unregister(&spies[i]->probe);
		fire_all();
	}
	for (int i = 0; i < ARRAY_SIZE(spies); i++)
		KUNIT_EXPECT_EQ(test, spies[i]->hits, ARRAY_SIZE(spies));
	KUNIT_EXPECT_EQ(test, evaluated, 2 * ARRAY_SIZE(spies) - 1);
}

static void a_stopped_probe_keeps_its_counts(struct kunit *test)
{
	struct spy *spy = new_spy(test, "pair_op", true);

	trace_mark_start(pair_op, "token %d", 1);
	marker_probe_stop(&spy->probe);
	trace_mark_start(pair_op, "token %d", 2);
	KUNIT_EXPECT_EQ(test, spy_counts(spy).started, 1);
}

static void a_hit_probe_sees_the_points_that_it_names(struct kunit *test)
{
	struct spy *all = hit_spy(test, "pair_op"), *ends = hit_spy(test, "pair_op_end");
	long cookie;

	unit_register(test, &all->probe);
	unit_register(test, &ends->probe);
	cookie = trace_mark_start(pair_op, "token %d", 1);
	trace_mark_step(pair_op, cookie, half, "n %d", 1);
	trace_mark_end(pair_op, cookie, "n %d", 1);
	KUNIT_EXPECT_EQ(test, all->hits, 3);
	KUNIT_EXPECT_EQ(test, ends->hits, 1);
}

static void an_interval_probe_picks_starts_by_format(struct kunit *test)
{
	struct spy *spy = unit_alloc(test, sizeof(*spy));

	spy_init(spy, "pair_op", true);
	spy->probe.format = "%ld";
	unit_register(test, &spy->probe);
	trace_mark_end(pair_op, trace_mark_start(pair_op, "token %ld", 1L), "text %s", "either");
	KUNIT_EXPECT_STREQ(test, &spy->end_text[0], "either");
	trace_mark_end(pair_op, trace_mark_start(pair_op, "token %ld", 2L), "n %d", -7);
	KUNIT_EXPECT_STREQ(test, &spy->end_text[0], "-7");
	trace_mark_end(pair_op, trace_mark_start(pair_op, "token %d", 3), "n %d", 0);
	KUNIT_EXPECT_TRUE(test, spy->starts == 2 && spy->ends == 2 && spy->token == 2);
}

static void bad_probes_are_refused(struct kunit *test)
{
	static const char overlong[MARKER_PATTERN_MAX + 2] = { [0 ... MARKER_PATTERN_MAX] = '*' };
	struct spy *good = hit_spy(test, "unit_none");
	static struct marker_probe bad[] = {
		{ .hit = walk },
		{ .pattern = "", .hit = walk },
		{ .pattern = overlong, .hit = walk },
		{ .pattern = "unit_*" },
		{ .pattern = "unit_*", .format = "%f", .hit = walk },
		{ .pattern = "unit_*", .format = "%pI4", .hit = walk },
		{ .pattern = "unit_*", .hit = walk, .saved_size = MARKER_SAVED_MAX + 1 },
	};

	for (int i = 0; i < ARRAY_SIZE(bad); i++) {
		struct marker_probe *both[] = { &good->probe, &bad[i] };

		KUNIT_ASSERT_EQ(test, __marker_probes_register(both, 2, THIS_MODULE), -EINVAL);
		marker_probe_unregister(&bad[i]);
		fire_all();
	}
	KUNIT_EXPECT_EQ(test, good->hits, 0);

	unit_register(test, &good->probe);
	KUNIT_EXPECT_EQ(test, marker_probe_register(&good->probe), -EINVAL);
	fire_all();
	KUNIT_EXPECT_EQ(test, good->hits, 1);
}

static int calls_left, outstanding;

static int acquire(void)
{
	if (!calls_left--)
		return -EIO;
	outstanding++;
	return 0;
}

static int failing_attach(struct marker_link *link)
{
	return acquire();
}

static int failing_connect(struct marker_hook *hook)
{
	return strcmp(hook->point->name, "unit_eight") ? acquire() : MARKER_SKIP;
}

static void counted_detach(struct marker_link *link)
{
	outstanding--;
}

static void counted_disconnect(struct marker_hook *hook)
{
	outstanding--;
}

static void a_failure_at_any_point_undoes_all(struct kunit *test)
{
	struct spy *spy = unit_alloc(test, sizeof(*spy));
	int allowed = 0, err;

	spy_init(spy, "[up][na]i[tr]_*", true);
	spy->probe.hit = spy_hit;
	spy->probe.attach = failing_attach;
	spy->probe.connect = failing_connect;
	spy->probe.detach = counted_detach;
	spy->probe.disconnect = counted_disconnect;
	do {
		calls_left = allowed++;
		err = marker_probe_register(&spy->probe);
		fire_all();
	} while (err == -EIO && !outstanding && !spy->hits);
	marker_probe_unregister(&spy->probe);
	KUNIT_EXPECT_EQ(test, err, 0);
	KUNIT_EXPECT_GT(test, allowed, 10);
	KUNIT_EXPECT_EQ(test, spy->hits, 3);
	KUNIT_EXPECT_EQ(test, outstanding, 0);
}

static noinline void fire_echo(const struct marker_hook *hook, const u64 *args)
{
	if (hook)
		spy_hit(hook, args);
	trace_mark(echo, "depth %d", 0);
}

static void a_callback_that_fires_its_marker_is_stopped(struct kunit *test)
{
	struct spy *spy = hit_spy(test, "echo");

	spy->probe.hit = fire_echo;
	unit_register(test, &spy->probe);
	fire_echo(NULL, NULL);
	fire_echo(NULL, NULL);
	KUNIT_EXPECT_TRUE(test, spy->hits >= 2 * 2 && spy->hits <= 2 * 3);
	KUNIT_EXPECT_EQ(test, spy_counts(spy).missed, 2);
}

unit_suite(KUNIT_CASE(the_format_picks_the_callback),
	   KUNIT_CASE(a_misfit_is_never_called_and_arms_nothing), KUNIT_CASE(a_probe_walks_any_format),
	   KUNIT_CASE(many_probes_come_and_go), KUNIT_CASE(a_stopped_probe_keeps_its_counts),
	   KUNIT_CASE(a_hit_probe_sees_the_points_that_it_names),
	   KUNIT_CASE(an_interval_probe_picks_starts_by_format), KUNIT_CASE(bad_probes_are_refused),
	   KUNIT_CASE(a_failure_at_any_point_undoes_all),
	   KUNIT_CASE(a_callback_that_fires_its_marker_is_stopped));
