// SPDX-License-Identifier: GPL-2.0
/*
 * Each CPU has three rings, so that a flood of stacks cannot crowd out the
 * verdicts, nor either of them the mappings that later stacks depend on.
 */
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <tracefs.h>
#include <unistd.h>

#include "perf.h"

#define SYSTEM			"marker_stacks"
#define SMALL_RING_KB		1024
#define DEFAULT_RING_KB		16384
#define DEFAULT_ALL_RINGS_KB	262144

struct ring {
	struct perf_event_mmap_page *page;
	size_t mapped;
	int fd, second_fd;
	bool has_mappings;
};

static const char *const event_names[NR_EVENTS] = {
	[EVENT_STACK] = "marker_stack",
	[EVENT_BARE] = "marker_stack_bare",
	[EVENT_VERDICT] = "marker_stack_verdict",
	[EVENT_SYMBOL] = "marker_stack_symbol",
	[EVENT_POKE] = "marker_stack_poke",
};

static void load_formats(struct perf_reader *reader)
{
	reader->tep = must(tep_alloc());
	for (int i = 0; i < NR_EVENTS; i++) {
		char *format __autofree = NULL;
		int size;

		format = tracefs_event_file_read(NULL, SYSTEM, event_names[i], "format", &size);
		if (!format || tep_parse_format(reader->tep, &reader->events[i], format, size, SYSTEM))
			die("cannot read the event " SYSTEM ":%s\n"
			    "  Stacks need CONFIG_EVENT_TRACING, and tracefs: mount -t tracefs nodev /sys/kernel/tracing",
			    event_names[i]);
	}
}

static struct perf_event_attr attributes(const struct perf_reader *reader, enum stacks_event event)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(struct perf_event_attr),
		.config = reader->events[event]->id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.disabled = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

static int open_filtered(struct perf_event_attr *attr, pid_t tid, int cpu, const char *filter)
{
	int fd = syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd >= 0 && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter))
		die("cannot filter a perf event: %s", strerror(errno));
	return fd;
}

/* Returns -1 for a CPU that is offline. */
static int open_on_cpu(const struct perf_reader *reader, struct perf_event_attr *attr, int cpu)
{
	char *filter __autofree = xasprintf("tag == %llu", reader->tag);
	int fd = open_filtered(attr, -1, cpu, filter);

	if (fd >= 0 || errno == ENODEV)
		return fd;
	if (errno == EACCES || errno == EPERM)
		die("the kernel refuses perf events: %s\n"
		    "  Run as the host's root, or set: sysctl kernel.perf_event_paranoid=-1\n"
		    "  In a container or under SELinux, the policy must allow perf_event_open.",
		    strerror(errno));
	die("cannot open a perf event on CPU %d: %s\n  Stacks need a kernel with CONFIG_PERF_EVENTS.",
	    cpu, strerror(errno));
}

static struct ring *add_ring(struct perf_reader *reader, struct perf_event_attr *attr, int cpu,
			     u64 kb)
{
	struct ring ring = { .mapped = kb * 1024 + getpagesize(), .second_fd = -1 }, *copy;

	attr->watermark = 1;
	attr->wakeup_watermark = kb * 1024 / 4;
	ring.has_mappings = attr->mmap2;
	ring.fd = open_on_cpu(reader, attr, cpu);
	if (ring.fd < 0)
		return NULL;
	ring.page = mmap(NULL, ring.mapped, PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd, 0);
	if (ring.page == MAP_FAILED)
		die("cannot map %llu KiB for CPU %d: %s\n"
		    "  Give a smaller --buffer-kb, or raise kernel.perf_event_mlock_kb.", kb, cpu,
		    strerror(errno));
	ioctl(ring.fd, PERF_EVENT_IOC_ENABLE, 0);
	reader->fds[reader->nr_fds++] = ring.fd;
	copy = xmemdup(&ring, sizeof(ring));
	list_add(&reader->rings, copy);
	return copy;
}

static void open_cpu(struct perf_reader *reader, int cpu, u64 stack_kb, u64 ring_kb)
{
	struct perf_event_attr stack = attributes(reader, EVENT_STACK);
	struct perf_event_attr bare = attributes(reader, EVENT_BARE);
	struct perf_event_attr verdict = attributes(reader, EVENT_VERDICT);
	struct perf_event_attr symbol = attributes(reader, EVENT_SYMBOL);
	struct ring *ring;

	symbol.mmap = 1;
	symbol.mmap2 = 1;
	symbol.mmap_data = 1;	/* for the rings of stack helpers */
	symbol.comm = 1;
	symbol.comm_exec = 1;
	symbol.task = 1;
	add_ring(reader, &symbol, cpu, SMALL_RING_KB);
	add_ring(reader, &verdict, cpu, MAX(SMALL_RING_KB, ring_kb / 16));

	user_sample_request(&stack, stack_kb * 1024);
	ring = add_ring(reader, &stack, cpu, ring_kb);
	if (!ring)
		return;
	ring->second_fd = open_on_cpu(reader, &bare, cpu);
	if (ring->second_fd >= 0 && (ioctl(ring->second_fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) ||
				     ioctl(ring->second_fd, PERF_EVENT_IOC_ENABLE, 0)))
		die("cannot share a perf buffer: %s", strerror(errno));
}

void perf_open(struct perf_reader *reader, u64 stack_kb, u64 buffer_kb)
{
	int nr_cpus = get_nprocs_conf();
	u64 ring_kb = 128;

	*reader = (struct perf_reader){ .tag = random_tag(), .fds = xzalloc(sizeof(int) * 3 * nr_cpus) };
	load_formats(reader);
	buffer_kb = buffer_kb ?: (u64)MIN(DEFAULT_RING_KB, DEFAULT_ALL_RINGS_KB / nr_cpus);
	while (ring_kb < buffer_kb)
		ring_kb *= 2;
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		open_cpu(reader, cpu, stack_kb, ring_kb);
}

int perf_open_poke(const struct perf_reader *reader, pid_t tid, u64 handler, u64 signal_data)
{
	char *filter __autofree = xasprintf("tag == %llu && handler == %llu", reader->tag, handler);
	struct perf_event_attr attr = attributes(reader, EVENT_POKE);

	attr.inherit = 1;
	attr.remove_on_exec = 1;
	attr.sigtrap = 1;
	attr.sig_data = signal_data;
	return open_filtered(&attr, tid, -1, filter);
}

static void close_ring(void *item)
{
	struct ring *ring = item;

	if (ring->second_fd >= 0)
		close(ring->second_fd);
	munmap(ring->page, ring->mapped);
	close(ring->fd);
	free(ring);
}

void perf_close(struct perf_reader *reader)
{
	list_clear(&reader->rings, close_ring);
	list_clear(&reader->queue, free);
	tep_free(reader->tep);
	free(reader->fds);
}

/* The layout is that of PERF_RECORD_SAMPLE in <linux/perf_event.h>. */
static void parse_sample(const struct perf_reader *reader, struct perf_record *record)
{
	const struct {
		uint32_t pid, tid;
		u64 time;
		uint32_t raw_size;
		uint16_t type;
	} *sample = (const void *)record->body;

	record->pid = sample->pid;
	record->time = sample->time;
	record->raw = (const char *)&sample->type;
	while (record->event < EVENT_POKE && reader->events[record->event]->id != sample->type)
		record->event++;
	if (record->event == EVENT_STACK)
		record->user = user_sample_parse((const u64 *)(record->raw + sample->raw_size));
}

static void drain(struct perf_reader *reader, const struct ring *ring)
{
	const char *data = (const char *)ring->page + ring->page->data_offset;
	/* This and the release below pair with the barriers in perf_output_put_handle(). */
	u64 head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	u64 tail = ring->page->data_tail, size = ring->page->data_size;

	while (tail != head) {
		const struct perf_event_header *header = (const void *)(data + tail % size);
		size_t first = MIN(header->size, size - tail % size);
		struct perf_record *record = must(malloc(sizeof(*record) + header->size));
		char *copy = (char *)record + offsetof(struct perf_record, header);

		*record = (struct perf_record){ .serial = reader->serial++ };
		memcpy(mempcpy(copy, header, first), data, header->size - first);
		tail += header->size;
		if (header->type == PERF_RECORD_SAMPLE)
			parse_sample(reader, record);
		else
			memcpy(&record->time, copy + header->size - sizeof(u64), sizeof(u64));
		if (header->type == PERF_RECORD_LOST && ring->has_mappings)
			reader->lost_mappings += record->body[1];
		list_add(&reader->queue, record);
	}
	__atomic_store_n(&ring->page->data_tail, tail, __ATOMIC_RELEASE);
}

static int oldest_first(const void *a, const void *b)
{
	const struct perf_record *first = a, *second = b;

	return ORDER(first->time, second->time) ?: ORDER(first->serial, second->serial);
}

/* Whatever led to a record older than @until was written before the rings are drained. */
void perf_read(struct perf_reader *reader, u64 until,
	       void (*fn)(struct perf_record *record, void *context), void *context)
{
	struct perf_record *record;
	struct list later = {};
	const struct ring *ring;

	list_for_each(ring, &reader->rings)
		drain(reader, ring);
	list_sort(&reader->queue, oldest_first);
	list_for_each(record, &reader->queue) {
		if (record->time < until)
			fn(record, context);
		else
			list_add(&later, record);
	}
	list_clear(&reader->queue, NULL);
	reader->queue = later;
}

static const struct tep_format_field *find_field(const struct perf_reader *reader,
						 const struct perf_record *record, const char *name)
{
	const struct tep_format_field *field = tep_find_field(reader->events[record->event], name);

	if (!field)
		die("marker.ko gave no '%s'; build it and kmark from one source", name);
	return field;
}

u64 perf_number(const struct perf_reader *reader, const struct perf_record *record,
		const char *name)
{
	const struct tep_format_field *field = find_field(reader, record, name);

	return tep_read_number(reader->tep, record->raw + field->offset, field->size);
}

const char *perf_array(const struct perf_reader *reader, const struct perf_record *record,
		       const char *name, size_t *size)
{
	struct tep_record sample = { .data = (void *)record->raw };
	int length;
	const char *array = tep_get_field_raw(NULL, reader->events[record->event],
					      find_field(reader, record, name)->name, &sample,
					      &length, 0);

	if (size)
		*size = length;
	return array;
}
