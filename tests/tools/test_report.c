// SPDX-License-Identifier: GPL-2.0
#include "report/report.h"
#include "report/tally.h"
#include "unit.h"

#define NR_NAMES 3

static const char *const names[NR_NAMES] = { "a", "b", "c" };

static void add_timed(struct nest *nest, int pid, const char *name, u64 end_ns, u64 duration_ns,
		      u64 start_clock)
{
	struct place place = { .pid = pid, .comm = "task" };

	nest_add(nest, &(struct event){
		.kind = KIND_INTERVAL, .name = name, .time_ns = end_ns, .duration_ns = duration_ns,
		.place = place, .starter = place, .interval_id = end_ns, .start_clock = start_clock,
	}, NULL);
}

static void add_interval(struct nest *nest, int pid, const char *name, u64 end_ns, u64 duration_ns)
{
	add_timed(nest, pid, name, end_ns, duration_ns, 0);
}

static char *folded(struct flame *flame)
{
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	flame_print_folded(flame, out);
	fclose(out);
	flame_clear(flame);
	return text;
}

static void check_stacks(struct nest *nest, const char *expected, u64 crossing)
{
	char *text __autofree = NULL;
	struct report report = {};
	struct flame flame = {};

	report_build_stacks(&report, nest, &flame);
	text = folded(&flame);
	CHECK_TEXT(text, expected);
	CHECK(nest->crossing == crossing);
	list_clear(&report.notes, free);
	nest_clear(nest);
}

/*
 * Plays a random call from *@now on, and adds its self time to the expected stack.
 * Its record is stamped late, by a time that is its caller's.
 */
static void play_call(struct nest *nest, int pid, struct flame_node *caller, int depth, u64 *now)
{
	struct flame_node *node = flame_callee(caller, names[random_below(NR_NAMES)], FRAME_MARKER);
	u64 start = *now, lag = random_magnitude(16);

	for (int calls = depth < 6 ? random_below(4) : 0; calls >= 0; calls--) {
		u64 self = 1 + random_below(1000);

		*now += self;
		node->ns += self;
		if (calls)
			play_call(nest, pid, node, depth + 1, now);
	}
	*now += lag;
	caller->ns += depth ? lag : 0;
	add_timed(nest, pid, node->name, *now, *now - lag - start, start);
}

/* There are enough of them to pass through the spool's file. */
TEST(random_calls_are_rebuilt_from_their_ends)
{
	char *expected __autofree = NULL;
	struct flame played = { .by_time = true };
	struct flame_node *task = flame_callee(&played.root, "task", FRAME_TASK);
	struct nest nest = {};
	u64 now[] = { 1, 1, 1, 1 };

	while (nest.nr_spans < 50000) {
		int thread = random_below(ARRAY_SIZE(now));

		play_call(&nest, 1 + thread, task, 0, &now[thread]);
	}
	CHECK(nest.spool.in_file);
	expected = folded(&played);
	check_stacks(&nest, expected, 0);
}

TEST(a_late_stamp_keeps_the_first_child_inside)
{
	struct nest nest = {};

	add_interval(&nest, 1, "child", 1030, 25);
	add_interval(&nest, 1, "parent", 1120, 100);
	check_stacks(&nest, "task;parent 75\ntask;parent;child 25\n", 0);
}

TEST(an_event_after_the_first_child_is_inside_too)
{
	struct nest nest = {};

	add_timed(&nest, 1, "before", 990, 10, 980);
	add_timed(&nest, 1, "child", 1030, 25, 1005);
	nest_add(&nest, &(struct event){
		.name = "hit", .time_ns = 1040, .place = { .pid = 1, .comm = "task" },
	}, NULL);
	add_timed(&nest, 1, "parent", 1200, 100, 1000);
	check_stacks(&nest, "task;before 10\ntask;parent 75\ntask;parent;child 25\n", 0);
}

TEST(a_recorded_start_settles_what_is_inside)
{
	struct nest nest = {};

	nest_add(&nest, &(struct event){
		.kind = KIND_START, .time_ns = 1000, .interval_id = 1200, .place = { .pid = 1, .comm = "task" },
	}, NULL);
	add_interval(&nest, 1, "child", 1030, 25);
	add_interval(&nest, 1, "parent", 1200, 100);
	check_stacks(&nest, "task;parent 75\ntask;parent;child 25\n", 0);
}

TEST(intervals_that_cross_keep_their_time)
{
	struct nest nest = {};

	add_interval(&nest, 1, "first", 2000, 1000);
	add_interval(&nest, 1, "second", 2100, 200);
	check_stacks(&nest, "task;first 1000\ntask;second 200\n", 1);
}

TEST(depth_is_bounded_and_loses_no_time)
{
	const u64 depth = 100000;
	struct report report = {};
	struct flame flame = {};
	struct nest nest = {};
	u64 total = 0;

	for (u64 i = 1; i <= depth; i++)
		add_interval(&nest, 1, "f", depth + i, 2 * i);
	report_build_stacks(&report, &nest, &flame);
	for (struct flame_node *node = &flame.root; node->callees.values.count; total += node->ns)
		node = node->callees.values.items[0];
	CHECK(total == 2 * depth && nest.too_deep == depth - NEST_MAX_DEPTH);
	list_clear(&report.notes, free);
	flame_clear(&flame);
	nest_clear(&nest);
}

TEST(columns_keep_their_counts_as_they_widen)
{
	static u64 times[5000];
	u64 expected[NR_COLUMNS] = {};
	const struct tally_row *row;
	struct tally tally = {};

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		times[i] = i ? times[i - 1] + random_magnitude(30) : 77;
		tally_add(&(struct event){ .name = "a", .time_ns = times[i] }, &tally);
	}
	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		expected[(times[i] - times[0]) / tally.column_ns]++;
	row = tally.rows.values.items[0];
	CHECK(!memcmp(row->columns, expected, sizeof(expected)));
	CHECK(times[ARRAY_SIZE(times) - 1] - times[0] >= tally.column_ns * NR_COLUMNS / 2);
	tally_clear(&tally);
}

static void log_record(struct tep_record *record, void *log)
{
	fprintf(log, "%llu %d %lld ", record->ts, record->cpu, record->missed_events);
	for (int i = 0; i < record->size; i++)
		fprintf(log, "%02x", ((unsigned char *)record->data)[i]);
}

static char *records_of(const char *path, u64 window)
{
	struct dat_file file;
	size_t size;
	char *text;
	FILE *log = open_memstream(&text, &size);

	dat_file_open(&file, path);
	file.window = window;
	CHECK(dat_file_read(&file, log_record, log));
	dat_file_close(&file);
	fclose(log);
	return text;
}

TEST(a_recording_reads_the_same_through_any_window)
{
	/* The tests run in tools/. */
	static const char *const paths[] = { "../tests/data/report.dat", "../tests/data/report-lost.dat" };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		char *whole __autofree = records_of(paths[i], UINT64_MAX);
		char *single __autofree = records_of(paths[i], 0);
		char *pieces __autofree = records_of(paths[i], random_below(8192));

		CHECK(*whole && !strcmp(whole, single) && !strcmp(whole, pieces));
	}
}
