// SPDX-License-Identifier: GPL-2.0
/*
 * usage: fail_each STRIDE [NAME...]
 *
 * Fail the first allocation of a way to attach or load, then the second, and so on.
 * It must give ENOMEM and leave all as it was, or succeed wholly. Of the ways that
 * need a fresh marker.ko for each try, fail only every STRIDEth allocation.
 */
/* build: -Wno-missing-field-initializers */
#include <glob.h>

#include "torture.h"

#define FAULTS	"/sys/kernel/debug/"
#define TAP	TRACEFS "events/marker/core_life/enable"

enum means { WRITE, PERF, LOAD };

struct way {
	const char *name;
	enum means means;
	const char *target;	/* a file, an event or a module */
	const char *text;
	const char *undo;	/* a line to write, if closing is not enough */
	const char *marked;	/* the module that is loaded first */
	bool fresh;		/* marker.ko keeps some of what it allocates */
};

static const struct way ways[] = {
	{ "stat", WRITE, PROC "session", "enable core_*", NULL, "core_init" },
	{ "groups", WRITE, PROC "session", "enable core_* by=comm steps groups=2 where pid > 0", NULL, "core_init" },
	{ "control", WRITE, PROC "control", "enable core_*", "disable core_*", "core_init" },
	{ "slow", WRITE, PROC "slow", "enable core_* top=2 silent buffers=1", NULL, "core_init" },
	{ "stacks", WRITE, PROC "stacks", "enable core_*", NULL, "core_init" },
	{ "trace", WRITE, PROC "trace", "enable core_* instance=faults steps", NULL, "core_init" },
	{ "tracefs", WRITE, TAP, "1", "0", "core_init" },
	{ "perf", PERF, "marker/core_life", NULL, NULL, "core_init" },
	{ "table", WRITE, PROC "session", "enable core_life", NULL, "core_init", true },
	{ "probe", LOAD, "core_stray", "", NULL, "core_fire" },
	{ "marked", LOAD, "core_init", "", NULL, NULL, true },
	{ "core", LOAD, "marker", "slots=16", NULL, "core_init" },
};

static struct module marker, marked, subject;
static int listeners[3], fail_nth;

static bool loads_core(const struct way *way)
{
	return !strcmp(way->target, "marker");
}

static void set_up(const struct way *way)
{
	if (!loads_core(way))
		must(load(&marker, "slots=16"));
	if (way->marked) {
		must(load(&marked, ""));
		return;
	}
	listeners[0] = open_session(PROC "session", "enable core_* by=comm groups=2");
	listeners[1] = open_session(PROC "slow", "enable core_* silent buffers=1");
	listeners[2] = open_session(PROC "trace", "enable core_* instance=faults");
}

/* This fails if a reference to a module was leaked. */
static void tear_down(const struct way *way)
{
	if (way->marked)
		must(unload(&marked));
	for (size_t i = 0; !way->marked && i < ARRAY_SIZE(listeners); i++)
		close(listeners[i]);
	if (!loads_core(way))
		must(unload(&marker));
}

/* Return: the sites and the probes on them, to free. */
static char *state(void)
{
	return strdup(access(PROC, F_OK) ? "no marker.ko" : read_file(PROC "markers"));
}

static void expect_state(const struct way *way, int nth, const char *expected)
{
	char *now = state();

	if (strcmp(now, expected))
		errx(1, "%s, allocation %d: expected\n%s\nbut found\n%s", way->name, nth, expected, now);
	free(now);
}

/*
 * Try @way with its @nth allocation failing, or none for 0, which sets @whole.
 * Return: whether it has so many.
 */
static bool try(const struct way *way, int nth, char **whole, int *refusals)
{
	int fd = way->means == WRITE ? open_file(way->target, O_RDWR) : -1, result, error;
	int id = way->means == PERF ? event_id(way->target) : 0;
	char *before = state(), left[16] = "";

	write_line(fail_nth, text_of("%d", nth));
	if (way->means == WRITE)
		result = write(fd, way->text, strlen(way->text));
	else if (way->means == PERF)
		result = fd = open_perf(id, 0);
	else
		result = load(&subject, way->text);
	error = errno;
	must(pread(fail_nth, left, sizeof(left) - 1, 0));
	write_line(fail_nth, "0");

	if (result < 0 && (error != ENOMEM || !nth))
		errx(1, "%s, allocation %d: %s", way->name, nth, strerror(error));
	if (!nth)
		*whole = state();
	if (!strcmp(*whole, before))
		errx(1, "%s attaches nothing", way->name);
	expect_state(way, nth, result < 0 ? before : *whole);
	*refusals += result < 0;

	if (result >= 0 && way->undo)
		write_line(fd, way->undo);
	if (result >= 0 && way->means == LOAD)
		must(unload(&subject));
	if (fd >= 0)
		close(fd);
	expect_state(way, nth, before);
	free(before);
	return !atoi(left);
}

static void fail_each(const struct way *way, int stride)
{
	int nth = 0, tries = 0, refusals = 0;
	char *whole = NULL;

	if (way->marked)
		marked = find_module(way->marked);
	if (way->means == LOAD)
		subject = find_module(way->target);
	if (!way->fresh && !loads_core(way))
		stride = 1;
	set_up(way);
	while (try(way, nth, &whole, &refusals)) {
		tries += !!nth;
		nth += nth ? stride : (stride + 1) / 2;
		if (way->fresh) {
			tear_down(way);
			set_up(way);
		}
	}
	tear_down(way);
	free(whole);
	printf("%s: %d allocations failed, %d times with ENOMEM\n", way->name, tries, refusals);
	if (!refusals)
		errx(1, "%s never failed", way->name);
}

/* Linux itself warns if it cannot allocate a field of a trace event, so spare that cache. */
static void choose_caches(void)
{
	glob_t caches;

	if (glob("/sys/kernel/slab/*/failslab", 0, NULL, &caches))
		errx(1, "sysfs has no slab caches");
	for (size_t i = 0; i < caches.gl_pathc; i++)
		if (!strstr(caches.gl_pathv[i], "/ftrace_event_field/"))
			write_file(caches.gl_pathv[i], "1");
	globfree(&caches);
	write_file(FAULTS "failslab/cache-filter", "1");
}

int main(int argc, char **argv)
{
	static const char *const settings[] = {
		"failslab/ignore-gfp-wait", "failslab/verbose", "fail_page_alloc/ignore-gfp-wait",
		"fail_page_alloc/ignore-gfp-highmem", "fail_page_alloc/min-order", "fail_page_alloc/verbose",
	};
	const struct way *way;

	if (argc < 2 || atoi(argv[1]) < 1)
		errx(2, "usage: fail_each STRIDE [NAME...]");
	setlinebuf(stdout);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		write_file(text_of(FAULTS "%s", settings[i]), "0");
	choose_caches();
	fail_nth = open_file("/proc/thread-self/fail-nth", O_RDWR);
	marker = find_module("marker");
	must(mkdir(TRACEFS "instances/faults", 0700));
	/*
	 * For the first event that is enabled, ftrace registers probes of its own. It
	 * ignores a failure there, and warns when it removes them. So let ours be the second.
	 */
	write_file(TRACEFS "instances/faults/events/sched/sched_process_exit/enable", "1");
	for (way = ways; way < ways + ARRAY_SIZE(ways); way++) {
		bool wanted = argc == 2;

		for (int i = 2; i < argc; i++)
			wanted |= !strcmp(argv[i], way->name);
		if (wanted)
			fail_each(way, atoi(argv[1]));
	}
	must(rmdir(TRACEFS "instances/faults"));
	return 0;
}
