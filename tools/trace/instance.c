// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <kbuffer.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "buffer_stats.h"
#include "instance.h"
#include "proc/proc.h"
#include "util/context.h"
#include "util/file.h"
#include "util/text.h"
#include "util/units.h"

#define DEFAULT_BUFFER_KB	4096
/* An event is stamped a moment before it can be read. */
#define SETTLE_NS		(2 * NSEC_PER_MSEC)

struct instance_cpu {
	struct tracefs_cpu *reader;
	struct kbuffer *kbuffer;
	void *page;
	struct tep_record next;		/* its data is NULL if there is none */
};

static struct instance *the_instance;
static pid_t owner;
static bool stopped;

static void destroy_at_exit(void)
{
	if (the_instance && getpid() == owner)
		instance_destroy(the_instance);
}

/* The write fails instead, and the instance is not left behind. */
static void survive_failed_writes(void)
{
	sigset_t fatal;

	sigemptyset(&fatal);
	sigaddset(&fatal, SIGPIPE);
	sigaddset(&fatal, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &fatal, NULL);
}

/* The kernel refuses to remove one whose command still has its buffers open. */
static void remove_leftovers(void)
{
	char **names = tracefs_instances("^kmark-[0-9][0-9]*$");

	for (char **name = names; name && *name; name++) {
		struct tracefs_instance *old = tracefs_instance_alloc(NULL, *name);

		if (old)
			tracefs_instance_destroy(old);
		tracefs_instance_free(old);
	}
	tracefs_list_free(names);
}

/* Keeps other commands from taking a new instance for a leftover. */
static int lock_instances(void)
{
	char *path __autofree = xasprintf("%s/instances", tracefs_tracing_dir() ?: "/sys/kernel/tracing");
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || flock(fd, LOCK_EX))
		die("cannot use %s: %s\n  Tracing needs root, and tracefs: mount -t tracefs nodev /sys/kernel/tracing",
		    path, strerror(errno));
	return fd;
}

static void open_cpus(struct instance *instance)
{
	for (;; instance->nr_cpus++) {
		char *file __autofree = xasprintf("per_cpu/cpu%zu/trace_pipe_raw", instance->nr_cpus);
		size_t nr = instance->nr_cpus;
		int fd = tracefs_instance_file_open(instance->tracefs, file,
						    O_RDONLY | O_NONBLOCK | O_CLOEXEC);

		if (fd < 0 && errno == ENOENT && nr)
			return;
		if (fd < 0)
			die("cannot open %s in tracefs: %s", file, strerror(errno));
		instance->fds = must(reallocarray(instance->fds, nr + 1, sizeof(*instance->fds)));
		instance->cpus = must(reallocarray(instance->cpus, nr + 1, sizeof(*instance->cpus)));
		instance->fds[nr] = fd;
		instance->cpus[nr] = (struct instance_cpu){
			.reader = must(tracefs_cpu_alloc_fd(fd, getpagesize(), true)),
			.kbuffer = must(kbuffer_alloc(KBUFFER_LSIZE_8, KBUFFER_ENDIAN_SAME_AS_HOST)),
			.page = xzalloc(getpagesize()),
			.next.cpu = nr,
		};
	}
}

static void add_system(struct instance *instance, const char *name)
{
	const char *system;

	list_for_each(system, &instance->systems)
		if (!strcmp(system, name))
			return;
	list_add(&instance->systems, xstrdup(name));
}

struct instance *instance_create(u64 buffer_kb)
{
	struct instance *instance = xzalloc(sizeof(*instance));
	int lock = lock_instances(), number = getpid();

	remove_leftovers();
	/* Another pid namespace may have the same number. */
	do {
		free(instance->name);
		instance->name = xasprintf("kmark-%d", number++);
	} while (tracefs_instance_exists(instance->name));
	instance->tracefs = tracefs_instance_create(instance->name);
	if (!instance->tracefs)
		die("cannot make a tracefs instance: %s", strerror(errno));
	survive_failed_writes();
	the_instance = instance;
	owner = getpid();
	stopped = false;
	atexit(destroy_at_exit);
	open_cpus(instance);
	close(lock);

	buffer_kb = buffer_kb ?: DEFAULT_BUFFER_KB;
	if (tracefs_instance_set_buffer_size(instance->tracefs, buffer_kb, -1))
		die("cannot have a trace buffer of %llu KiB for each CPU; ask for less", buffer_kb);
	instance_set(instance, "trace_clock", "mono");
	instance_set(instance, "buffer_percent", "10");
	/* A new instance inherits the options of the top one. */
	instance_set(instance, "trace_options", "overwrite");
	instance_set(instance, "trace_options", "record-cmd");

	instance->tep = must(tep_alloc());
	tep_set_long_size(instance->tep, sizeof(u64));
	tep_set_file_bigendian(instance->tep, tep_is_bigendian());
	tep_set_local_bigendian(instance->tep, tep_is_bigendian());
	add_system(instance, "ftrace");
	return instance;
}

void instance_destroy(struct instance *instance)
{
	the_instance = NULL;
	for (size_t cpu = 0; cpu < instance->nr_cpus; cpu++) {
		tracefs_cpu_free_fd(instance->cpus[cpu].reader);
		kbuffer_free(instance->cpus[cpu].kbuffer);
		free(instance->cpus[cpu].page);
		close(instance->fds[cpu]);
	}
	/* Once the buffers are closed, another command may be first. */
	if (tracefs_instance_destroy(instance->tracefs) && tracefs_instance_exists(instance->name))
		note("the tracefs instance %s is in use; the next run will remove it", instance->name);
	tracefs_instance_free(instance->tracefs);
	tep_free(instance->tep);
	list_clear(&instance->systems, free);
	map_clear(&instance->comms, free);
	map_clear(&instance->marker_events, free);
	free(instance->cpus);
	free(instance->fds);
	free(instance->name);
	free(instance);
}

void instance_set(struct instance *instance, const char *file, const char *text)
{
	if (tracefs_instance_file_write(instance->tracefs, file, text) < 0)
		die("cannot write '%s' to %s in tracefs: %s", text_safe(text), file, strerror(errno));
}

static bool names_event(const char *events, char *line, char *colon)
{
	bool matches;

	if (strchr(events, ':'))
		return !fnmatch(events, line, 0);
	*colon = '\0';
	matches = !fnmatch(events, line, 0) || !fnmatch(events, colon + 1, 0);
	*colon = ':';
	return matches;
}

bool instance_enable(struct instance *instance, const char *events)
{
	char *all __autofree = tracefs_instance_file_read(NULL, "available_events", NULL);
	char *rest = all, *line;
	bool any = false;

	while ((line = strsep(&rest, "\n"))) {
		char *colon = strchr(line, ':');

		if (!colon || !names_event(events, line, colon))
			continue;
		*colon = '\0';
		if (tracefs_event_file_write(instance->tracefs, line, colon + 1, "enable", "1") < 0)
			die("cannot enable the event %s:%s: %s", line, colon + 1, strerror(errno));
		add_system(instance, line);
		any = true;
	}
	return any;
}

void instance_disable(struct instance *instance)
{
	if (tracefs_instance_file_clear(instance->tracefs, "set_event"))
		die("cannot disable the events in tracefs: %s", strerror(errno));
}

void instance_stop(struct instance *instance)
{
	instance_set(instance, "tracing_on", "0");
	instance_disable(instance);
	stopped = true;
}

static void learn_event(struct instance *instance, const char *system, const char *name)
{
	char *format __autofree = NULL;
	int size;

	format = tracefs_event_file_read(NULL, system, name, "format", &size);
	if (format)
		tep_parse_event(instance->tep, format, size, system);
}

static void learn_system(struct instance *instance, const char *system)
{
	char **names = tracefs_system_events(NULL, system);

	for (char **name = names; name && *name; name++)
		if (!tep_find_event_by_name(instance->tep, system, *name))
			learn_event(instance, system, *name);
	tracefs_list_free(names);
}

/* marker.ko may have made more since the last look, and never removes one. */
static void list_marker_events(struct instance *instance)
{
	struct list records = {};
	struct record *record;

	proc_load("events", &records);
	list_for_each(record, &records) {
		if (map_get(&instance->marker_events, record_text(record, "id")))
			free(record);
		else
			map_add(&instance->marker_events, record_text(record, "id"), record);
	}
	list_clear(&records, NULL);
}

/* There may be thousands, so learn only those that come. */
static void learn_marker_event(struct instance *instance, int id)
{
	struct number key = format_integer(id);
	const struct record *record;

	if (!map_get(&instance->marker_events, key.text))
		list_marker_events(instance);
	record = map_get(&instance->marker_events, key.text);
	if (record)
		learn_event(instance, record_text(record, "system"), record_text(record, "event"));
}

static struct tep_event *find_event(struct instance *instance, const struct tep_record *record)
{
	/* Every record begins with common_type. */
	int id = *(const unsigned short *)record->data;
	struct tep_event *event = tep_find_event(instance->tep, id);

	if (event)
		return event;
	learn_marker_event(instance, id);
	for (size_t i = 0; !tep_find_event(instance->tep, id) && i < instance->systems.count; i++)
		learn_system(instance, instance->systems.items[i]);
	return tep_find_event(instance->tep, id);
}

static bool read_page(struct instance_cpu *cpu)
{
	int size;

	errno = 0;
	size = tracefs_cpu_read(cpu->reader, cpu->page, true);
	/* A CPU that has never been online has no buffer. */
	if (size < 0 && errno != EAGAIN && errno != ENODEV)
		die("cannot read the trace buffer of CPU %d: %s", cpu->next.cpu, strerror(errno));
	return size > 0 && !kbuffer_load_subbuffer(cpu->kbuffer, cpu->page);
}

static void advance(struct instance_cpu *cpu)
{
	struct tep_record *next = &cpu->next;

	next->missed_events = 0;
	if (next->data)
		next->data = kbuffer_next_event(cpu->kbuffer, &next->ts);
	while (!next->data && read_page(cpu)) {
		next->missed_events = kbuffer_missed_events(cpu->kbuffer) ?: next->missed_events;
		next->data = kbuffer_read_event(cpu->kbuffer, &next->ts);
	}
	if (next->data)
		next->size = kbuffer_event_size(cpu->kbuffer);
}

void instance_read(struct instance *instance, instance_event_fn *fn, void *context)
{
	struct instance_cpu *cpu, *end = instance->cpus + instance->nr_cpus;
	u64 until = stopped ? UINT64_MAX : now_ns() - SETTLE_NS;

	map_clear(&instance->comms, free);
	for (cpu = instance->cpus; cpu < end; cpu++)
		if (!cpu->next.data)
			advance(cpu);
	for (;;) {
		struct instance_cpu *first = NULL;
		struct tep_event *event;

		for (cpu = instance->cpus; cpu < end; cpu++)
			if (cpu->next.data && (!first || cpu->next.ts < first->next.ts))
				first = cpu;
		if (!first || first->next.ts > until)
			return;
		event = find_event(instance, &first->next);
		if (event)
			fn(event, &first->next, context);
		advance(first);
	}
}

bool instance_save(struct instance *instance, size_t nr, int fd)
{
	struct instance_cpu *cpu = &instance->cpus[nr];
	u64 until = stopped ? UINT64_MAX : now_ns();
	ssize_t size = getpagesize();

	while (read_page(cpu)) {
		/* A short write leaves errno alone. */
		errno = ENOSPC;
		if (write(fd, cpu->page, size) != size)
			return false;
		/* Chasing the writer would fill the file with pages that are nearly empty. */
		if (!stopped && (kbuffer_subbuffer_size(cpu->kbuffer) < size / 2 ||
				 kbuffer_timestamp(cpu->kbuffer) > until))
			break;
	}
	return true;
}

static void load_comms(struct instance *instance)
{
	char *all __autofree = tracefs_instance_file_read(NULL, "saved_cmdlines", NULL);
	char *rest = all, *line;

	map_add(&instance->comms, "0", xstrdup("<idle>"));
	while ((line = strsep(&rest, "\n"))) {
		const char *pid = strsep(&line, " ");

		if (line && !map_get(&instance->comms, pid))
			map_add(&instance->comms, pid, xstrdup(line));
	}
}

/* The kernel saves a name only when its thread leaves the CPU. */
static char *running_comm(int pid)
{
	char *line __autofree = file_read("/proc/%d/comm", pid);

	return line ? xstrndup(line, strlen(line) - 1) : xstrdup(UNKNOWN_COMM);
}

const char *instance_comm(struct instance *instance, int pid)
{
	struct number key = format_integer(pid);

	if (!instance->comms.values.count)
		load_comms(instance);
	if (!map_get(&instance->comms, key.text))
		map_add(&instance->comms, key.text, running_comm(pid));
	return map_get(&instance->comms, key.text);
}

static struct buffer_stats read_stats(struct instance *instance)
{
	struct buffer_stats stats = {};

	for (size_t cpu = 0; cpu < instance->nr_cpus; cpu++) {
		char *file __autofree = xasprintf("per_cpu/cpu%zu/stats", cpu);
		char *text __autofree = tracefs_instance_file_read(instance->tracefs, file, NULL);

		if (!text)
			die("cannot read %s in tracefs", file);
		buffer_stats_add(&stats, text);
	}
	return stats;
}

u64 instance_count(struct instance *instance)
{
	return read_stats(instance).read;
}

u64 instance_lost(struct instance *instance)
{
	return read_stats(instance).lost;
}
