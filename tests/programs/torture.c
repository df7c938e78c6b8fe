// SPDX-License-Identifier: GPL-2.0
/*
 * usage: torture SEED SECONDS [RELOADS]
 *
 * While core_stress fires, each resident probe in turn is first alone, and then
 * shares the markers with all that the actors do. Its accounts must then hold.
 * Rounds of that, each with modules loaded afresh, go on for SECONDS; there is at
 * least one. First, the probe module and then the marked one reload RELOADS times.
 */
#include <signal.h>
#include <sys/wait.h>

#include "torture.h"

#define RUN		"/sys/module/core_stress/parameters/run"
#define CHECK		"/sys/module/core_check/parameters/"
#define CLOCKS		"/sys/devices/system/clocksource/clocksource0/"
#define INSTANCES	TRACEFS "instances/"
#define EXPEDITED	"/sys/kernel/rcu_expedited"
#define TAINT_WARN	(1 << 9)
#define ACTS_PER_TURN	2

/* A session's file and line; without a file, core_check and its parameters. */
struct probe {
	const char *path;
	const char *line;
};

/* A trace session is last, since only the resident and one actor have an instance. */
static const struct probe probes[] = {
	{ NULL, "saves=0" },
	{ NULL, "saves=1" },
	{ PROC "session", "enable stress_*" },
	{ PROC "session", "enable stress_* by=lane,end_lane groups=128" },
	{ PROC "session", "enable stress_* by=token,text value=lane steps groups=4 where lane != 1" },
	{ PROC "slow", "enable stress_* top=3 stuck=0 buffers=2" },
	{ PROC "slow", "enable stress_* over=20000 stuck=0 silent buffers=16" },
	{ PROC "stacks", "enable stress_scope over=1000000" },
	{ PROC "trace", "enable stress_* instance=resident steps where lane != 1" },
};

#define FIRST_SESSION	2
#define STACKS		7

static const char *const events[] = {
	"marker/stress_cookie", "marker/stress_key", "marker/stress_text", "marker/stress_event",
	"marker_point/stress_text_start", "marker_point/stress_key_poke", "marker_history/record",
};

/* The first round is short, for make test. */
static const struct length {
	long lone_starts;
	int visits;
} lengths[] = { { 3000, 4 }, { 30000, 24 } }, *length = lengths;

static struct module marker, stress, check, bystander;
static const struct probe *resident;
static char first_clock[64];
static int nr_cpus;

/* Shared with the actors. */
static struct totals {
	_Atomic long intervals, checked, dropped, abandoned, attaches, loads, offlines, clocks, kills;
	_Atomic bool reader_is_ready;
} *totals;

#define pick(array)	((array)[random() % ARRAY_SIZE(array)])

static void nap(void)
{
	usleep(random() % 2000);
}

/* Return: the value of " @key" in the line at @line, or @otherwise. */
static long figure(const char *line, const char *key, long otherwise)
{
	const char *at = memmem(line, strcspn(line, "\n"), key, strlen(key));

	return at ? atol(at + strlen(key)) : otherwise;
}

static long fired(const char *key)
{
	return figure(read_file(RUN), key, 0);
}

static void check_kernel(void)
{
	if (atol(read_file("/proc/sys/kernel/tainted")) & TAINT_WARN)
		errx(1, "the kernel has warned");
}

static void count_load(const struct module *module, const char *parameters)
{
	must(load(module, parameters));
	totals->loads++;
}

/* Return: a session, or -1 for core_check. */
static int attach(const struct probe *probe)
{
	totals->attaches++;
	if (probe->path)
		return open_session(probe->path, probe->line);
	count_load(&check, probe->line);
	return -1;
}

static void detach(int fd)
{
	must(fd < 0 ? unload(&check) : close(fd));
}

static int attach_any_session(void)
{
	return attach(&probes[FIRST_SESSION + random() % (ARRAY_SIZE(probes) - FIRST_SESSION - 1)]);
}

static void use_session(int fd)
{
	nap();
	read_all(fd);
	if (random() % 2) {
		write_line(fd, "stop");
		nap();
		read_all(fd);
	}
	detach(fd);
}

static void visit_by_session(void)
{
	use_session(attach_any_session());
}

static void visit_by_trace_session(void)
{
	use_session(attach(&(struct probe){ PROC "trace", "enable stress_* instance=visitor" }));
}

static void visit_by_control(void)
{
	write_file(PROC "control", "enable * by=comm groups=2");
	totals->attaches++;
	count_load(&bystander, "");
	read_file(PROC "stat");
	must(unload(&bystander));
	write_file(PROC "control", "disable *");
}

static void visit_by_module(void)
{
	if (resident->path)
		attach(&probes[random() % FIRST_SESSION]);
	write_file(CHECK "visits", text_of("%d", length->visits));
	totals->attaches += 2 * length->visits;
	if (resident->path)
		detach(-1);
}

static void kill_reader(void)
{
	pid_t reader;
	int fd;

	/* Not a pipe: KCSAN reports how Linux itself dates one. */
	totals->reader_is_ready = false;
	random();
	reader = must(fork());
	if (!reader) {
		fd = attach_any_session();
		totals->reader_is_ready = true;
		for (;;) {
			read_all(fd);
			read_file(PROC "open");
			read_file(PROC "markers");
		}
	}
	while (!totals->reader_is_ready) {
		if (must(waitpid(reader, NULL, WNOHANG)))
			errx(1, "a reader could not attach");
		usleep(1000);
	}
	usleep(random() % 20000);
	kill(reader, SIGKILL);
	must(waitpid(reader, &fd, 0));
	if (!WIFSIGNALED(fd))
		errx(1, "a reader failed");
	totals->kills++;
}

static void toggle_tracefs(void)
{
	static const char *const instances[] = { TRACEFS, TRACEFS, INSTANCES "resident/", INSTANCES "visitor/" };
	const char *event = pick(events), *instance = pick(instances);
	int fd = open_file(text_of("%sevents/%s/enable", instance, event), O_WRONLY);
	int records = open_file(TRACEFS "trace_pipe", O_RDONLY | O_NONBLOCK);
	char page[4096];

	write_line(fd, "1");
	/* In a session's instance there may be nothing to attach. */
	totals->attaches += !strstr(event, "history") && !strcmp(instance, TRACEFS);
	nap();
	if (read(records, page, sizeof(page)) < 0 && errno != EAGAIN)
		err(1, "trace_pipe");
	write_line(fd, "0");
	close(records);
	close(fd);
}

static void toggle_perf(void)
{
	const char *event = pick(events);
	int fd = must(open_perf(event_id(event), 0));
	size_t size = 5 * getpagesize();
	void *ring = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);

	if (ring == MAP_FAILED)
		err(1, "perf's ring");
	totals->attaches += !strstr(event, "history");
	nap();
	munmap(ring, size);
	close(fd);
}

static void take_cpu_offline(void)
{
	int fd = open_file(text_of("/sys/devices/system/cpu/cpu%ld/online", 1 + random() % (nr_cpus - 1)),
			   O_WRONLY);

	write_line(fd, "0");
	nap();
	write_line(fd, "1");
	close(fd);
	totals->offlines++;
}

/* To another, or back. */
static void change_clock(void)
{
	char *name = first_clock;

	if (!strcmp(read_file(CLOCKS "current_clocksource"), first_clock)) {
		name = strtok(read_file(CLOCKS "available_clocksource"), "\n ");
		while (name && !strncmp(name, first_clock, strlen(name)))
			name = strtok(NULL, "\n ");
	}
	if (!name)
		return;
	write_file(CLOCKS "current_clocksource", name);
	totals->clocks++;
}

/* Each row is a process. What two must not do at once is in one row. */
static void (*const actors[][4])(void) = {
	{ visit_by_session, kill_reader, visit_by_session, visit_by_trace_session },
	{ visit_by_module, visit_by_control, visit_by_module, visit_by_session },
	{ toggle_tracefs, take_cpu_offline, toggle_perf, change_clock },
};

static void let_actors_act(void)
{
	static unsigned int turn;
	unsigned int actor, act;
	int status;

	for (actor = 0; actor < ARRAY_SIZE(actors); actor++) {
		long seed = random();

		if (must(fork()))
			continue;
		srandom(seed);
		/* In order, so that a round has them all; and at random, so that all meet. */
		for (act = 0; act < ACTS_PER_TURN; act++)
			(act ? pick(actors[actor]) : actors[actor][turn % ARRAY_SIZE(*actors)])();
		_exit(0);
	}
	turn++;
	while (actor--) {
		must(wait(&status));
		if (status)
			errx(1, "an actor failed");
	}
}

static void let_fire(long starts)
{
	starts += fired(" starts=");
	while (fired(" starts=") < starts)
		usleep(2000);
}

struct accounts {
	long started, finished, dropped, abandoned, events;
	bool has_counts, has_events;
};

static struct accounts read_accounts(int fd)
{
	char *text = fd < 0 ? read_file(CHECK "accounts") : read_all(fd), *line;
	struct accounts sum = {};

	for (line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
		long finished = figure(line, " count=", 0) + figure(line, " filtered=", 0);
		long lane = figure(line, " key.lane=", 0);

		if (figure(line, " key.end_lane=", lane) != lane)
			errx(1, "mis-paired: %.200s", line);
		if (!strncmp(line, "event ", 6) && strstr(line, " count=")) {
			sum.has_events = true;
			sum.events += finished;
		} else if (!strncmp(line, "interval ", 9)) {
			sum.has_counts = strstr(line, " count=");
			sum.finished += finished;
			sum.started += figure(line, " started=", 0);
			sum.dropped += figure(line, " dropped=", 0);
			sum.abandoned += figure(line, " abandoned=", 0);
		}
	}
	return sum;
}

static void expect(long got, long expected, const char *what)
{
	if (got != expected)
		errx(1, "unaccounted: under '%s', %s are %ld, not %ld", resident->line, what, got, expected);
}

/* Nothing fires now. @starts and @events are core_stress's figures from before the resident came. */
static void audit(int fd, long starts, long events, int slots)
{
	struct accounts a = read_accounts(fd), filled;

	starts = fired(" starts=") - starts;
	expect(a.started, starts, "starts");
	if (a.has_counts)
		expect(a.finished + a.dropped + a.abandoned, starts, "ended, dropped and abandoned");
	if (a.has_events)
		expect(a.events, fired(" events=") - events, "events");
	expect(strlen(read_file(PROC "open")), 0, "the bytes of /proc/marker/open");

	/* Every slot must be back on a list, once. */
	write_file(RUN, text_of("fill %d", slots));
	filled = read_accounts(fd);
	expect(filled.dropped + filled.abandoned - a.dropped - a.abandoned, 0, "lost slots");
	if (a.has_counts)
		expect(filled.finished - a.finished, slots * nr_cpus, "the ends of a full table");

	totals->intervals += starts;
	totals->checked += fd < 0 || strstr(resident->line, "end_lane") ? a.finished : 0;
	totals->dropped += a.dropped;
	totals->abandoned += a.abandoned;
}

static void take_turn(int slots)
{
	long starts = fired(" starts="), events = fired(" events=");
	int fd = attach(resident);

	/* So that a report on the console can be laid to its turn. */
	write_file("/dev/kmsg", text_of("<4>torture: %d slots, %s\n", slots, resident->line));
	write_file(RUN, "start");
	let_fire(length->lone_starts);
	let_actors_act();
	let_fire(length->lone_starts);
	write_file(RUN, "stop");
	check_kernel();
	audit(fd, starts, events, slots);
	detach(fd);
}

static void check_places(void)
{
	static const char *const places[] = { " task=", " locked=", " softirq=", " hardirq=", " nmi=" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (!fired(places[i]))
			errx(1, "some context never fired: %s", read_file(RUN));
}

/* $MARKER_OPTIONS are more parameters. */
static void load_marker(int slots)
{
	count_load(&marker, text_of("slots=%d %s", slots, getenv("MARKER_OPTIONS") ?: ""));
}

static void load_stress(void)
{
	count_load(&stress, text_of("seed=%ld", random()));
}

/* The first round has the smallest table. marker.ko comes and goes under fire. */
static void run_round(unsigned int round)
{
	static const int sizes[] = { 16, 256, 32 };
	int slots = sizes[round % ARRAY_SIZE(sizes)];

	length = &lengths[!!round];
	load_stress();
	write_file(RUN, "start");
	load_marker(slots);
	write_file(RUN, "stop");
	for (resident = probes; resident < probes + ARRAY_SIZE(probes); resident++)
		if (resident != &probes[STACKS])
			take_turn(slots);
	check_places();

	write_file(RUN, "start");
	write_file(PROC "control", "enable stress_*");
	totals->attaches++;
	let_fire(length->lone_starts);
	must(unload(random() % 2 ? &marker : &stress));
	must(unload(access(RUN, F_OK) ? &marker : &stress));
	check_kernel();
}

static void reload(int times)
{
	int i;

	load_marker(64);
	load_stress();
	write_file(RUN, "start");
	for (i = 0; i < times; i++) {
		attach(&probes[i % FIRST_SESSION]);
		nap();
		detach(-1);
	}
	attach(&probes[1]);
	for (i = 0; i < times; i++) {
		must(unload(&stress));
		load_stress();
		write_file(RUN, "start");
		let_fire(100);
	}
	must(unload(&stress));
	detach(-1);
	must(unload(&marker));
	check_kernel();
}

/* Under icount the guest's clock counts instructions, but the host dates the files that it shares. */
static time_t host_time(void)
{
	int fd = open_file(text_of("%s/now", getenv("RESULTS")), O_WRONLY | O_CREAT);
	struct stat status;

	write_line(fd, "\n");
	must(fstat(fd, &status));
	close(fd);
	return status.st_mtime;
}

static void add_instance(const char *name)
{
	must(mkdir(text_of(INSTANCES "%s", name), 0700));
	write_file(text_of(INSTANCES "%s/buffer_size_kb", name), "16");
}

int main(int argc, char **argv)
{
	unsigned int rounds = 0;
	time_t until;

	if (argc != 3 && argc != 4)
		errx(2, "usage: torture SEED SECONDS [RELOADS]");
	srandom(atol(argv[1]));
	nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (totals == MAP_FAILED || nr_cpus < 2)
		errx(1, "it takes memory and two CPUs");
	marker = find_module("marker");
	stress = find_module("core_stress");
	check = find_module("core_check");
	bystander = find_module("core_init");
	snprintf(first_clock, sizeof(first_clock), "%.32s", read_file(CLOCKS "current_clocksource"));
	add_instance("resident");
	add_instance("visitor");
	write_file(EXPEDITED, "1");

	if (argc == 4)
		reload(atoi(argv[3]));
	until = host_time() + atol(argv[2]);
	do
		run_round(rounds++);
	while (host_time() < until);

	write_file(EXPEDITED, "0");
	write_file(CLOCKS "current_clocksource", first_clock);
	must(rmdir(INSTANCES "resident"));
	must(rmdir(INSTANCES "visitor"));
	printf("rounds=%u intervals=%ld checked=%ld dropped=%ld abandoned=%ld attaches=%ld loads=%ld offlines=%ld clocks=%ld kills=%ld\n",
	       rounds, totals->intervals, totals->checked, totals->dropped, totals->abandoned,
	       totals->attaches, totals->loads, totals->offlines, totals->clocks, totals->kills);
	return 0;
}
