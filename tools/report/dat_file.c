// SPDX-License-Identifier: GPL-2.0
/*
 * Until a handle is closed, libtracecmd 1.3 keeps every page that it has
 * decompressed, and maps up to half of a plain file. So after each window of
 * pages the file is opened anew, and every CPU is put back where it was.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dat_file.h"
#include "libtracecmd.h"
#include "progress.h"
#include "util/text.h"

#define WINDOW (32 << 20)

/* The last record that one CPU of one buffer has given. */
struct cursor {
	u64 key;
	size_t buffer;
	int cpu;
	u64 offset;
};

static const char magic[10] = "\027\010Dtracing";
static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT };

static char *damage_message;

void dat_file_refuse(void)
{
	progress_end();
	fflush(stdout);
	fputs(damage_message, stderr);
	exit(EXIT_FAILURE);
}

static void on_fault(int number __always_unused)
{
	(void)!write(STDERR_FILENO, damage_message, strlen(damage_message));
	_exit(EXIT_FAILURE);
}

/* The libraries trust the sizes and offsets in a file, and fault on wrong ones. */
static void catch_faults(bool on)
{
	/* A loop among the file's sections overflows the usual stack. */
	static char stack[1 << 16];
	struct sigaction action = { .sa_handler = on ? on_fault : SIG_DFL, .sa_flags = SA_ONSTACK };

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &action, NULL);
}

static int open_checked(const char *path, const char *shown)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char head[sizeof(magic)];
	struct stat status;
	ssize_t len;

	if (fd < 0 || fstat(fd, &status))
		die("cannot read %s: %s%s", shown, strerror(errno),
		    errno == ENOENT ? "; make a recording with 'kmark record GLOB'" : "");
	if (!S_ISREG(status.st_mode))
		die("%s is not a regular file; name a trace.dat", shown);
	len = read(fd, head, sizeof(head));
	if (len < 0)
		die("cannot read %s: %s", shown, strerror(errno));
	if (!len || memcmp(head, magic, len))
		die("%s is %s; make one with 'kmark record GLOB'", shown,
		    len ? "not a trace.dat" : "empty, not a trace.dat");
	return fd;
}

static bool open_buffers(struct dat_file *file)
{
	struct tracecmd_input *top;

	/* Not by its name, which a new recording may have taken meanwhile. */
	lseek(file->fd, 0, SEEK_SET);
	top = tracecmd_open_fd(dup(file->fd), TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!top)
		return false;
	list_add(&file->handles, top);
	for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *instance = tracecmd_buffer_instance_handle(top, i);

		if (!instance)
			return false;
		list_add(&file->handles, instance);
	}
	return true;
}

/* libtracecmd prints some of its findings, even on standard output, whatever its log level. */
static void open_quietly(struct dat_file *file)
{
	FILE *out = stdout, *err = stderr;
	FILE *sink = must(fopencookie(NULL, "w", (cookie_io_functions_t){}));
	bool opened;

	tracecmd_set_loglevel(TEP_LOG_NONE);
	stdout = sink;
	stderr = sink;
	opened = open_buffers(file);
	stdout = out;
	stderr = err;
	fclose(sink);
	if (!opened)
		dat_file_refuse();
}

static void check_clock(struct tracecmd_input *handle, const char *shown)
{
	static const char *const ticking[] = { "counter", "uptime", "x86-tsc", "ppc-tb" };
	const char *clock = tracecmd_get_trace_clock(handle);

	for (size_t i = 0; clock && i < ARRAY_SIZE(ticking); i++)
		if (!strcmp(clock, ticking[i]))
			die("%s was recorded with the clock '%s', which does not count nanoseconds; record with 'local' or 'mono'",
			    shown, clock);
}

void dat_file_open(struct dat_file *file, const char *path)
{
	char *shown __autofree = text_safe(path);
	struct tracecmd_input *handle;

	*file = (struct dat_file){ .fd = open_checked(path, shown), .window = WINDOW };
	damage_message = xasprintf("kmark: %s is truncated or damaged; copy or record it again\n", shown);
	catch_faults(true);
	open_quietly(file);
	list_for_each(handle, &file->handles)
		check_clock(handle, shown);

	handle = file->handles.items[0];
	file->stats = xstrdup(tracecmd_get_cpustats(handle) ?: "");
	file->tep = tracecmd_get_tep(handle);
	tep_ref(file->tep);
}

static void close_buffers(struct dat_file *file)
{
	while (file->handles.count)
		tracecmd_close(file->handles.items[--file->handles.count]);
}

static u64 cursor_key(size_t buffer, int cpu)
{
	return (u64)buffer << 32 | (uint32_t)cpu;
}

static void move_cursor(struct dat_file *file, size_t buffer, const struct tep_record *record)
{
	u64 key = cursor_key(buffer, record->cpu);
	struct cursor *cursor = index_get(&file->by_key, key);

	if (!cursor) {
		cursor = xmemdup(&(struct cursor){ key, buffer, record->cpu, record->offset }, sizeof(*cursor));
		index_put(&file->by_key, cursor);
		list_add(&file->cursors, cursor);
	}
	file->in_memory += record->offset - cursor->offset;
	cursor->offset = record->offset;
}

/* A negative result stops the iteration. */
static int visit_record(struct tracecmd_input *handle, struct tep_record *record,
			int cpu __always_unused, void *context)
{
	struct dat_file *file = context;
	size_t buffer = 0;

	while (file->handles.items[buffer] != handle)
		buffer++;
	move_cursor(file, buffer, record);
	file->visit(record, file->context);
	return file->in_memory > file->window ? -1 : 0;
}

static void reopen(struct dat_file *file)
{
	size_t nr_buffers = file->handles.count;
	const struct cursor *cursor;

	close_buffers(file);
	open_quietly(file);
	if (file->handles.count != nr_buffers)
		dat_file_refuse();
	list_for_each(cursor, &file->cursors) {
		/* The CPU's next record is then the one after it. */
		struct tep_record *record = tracecmd_read_at(file->handles.items[cursor->buffer],
							     cursor->offset, NULL);

		if (!record || record->offset != cursor->offset || record->cpu != cursor->cpu)
			dat_file_refuse();
		tracecmd_free_record(record);
	}
	file->in_memory = 0;
}

/* libtracecmd takes a page that it cannot read for the end of that CPU's. */
static bool reached_last_record(const struct dat_file *file, size_t buffer, int nr)
{
	struct tracecmd_input *handle = file->handles.items[buffer];
	/* Unlike tracecmd_read_cpu_last(), it allows for a CPU that the buffer lacks. */
	struct tep_record *record = tracecmd_read_cpu_first(handle, nr);
	const struct cursor *cursor;
	bool reached;

	if (!record)
		return true;
	cursor = index_get(&file->by_key, cursor_key(buffer, record->cpu));
	tracecmd_free_record(record);
	record = tracecmd_read_cpu_last(handle, nr);
	reached = cursor && record && record->offset == cursor->offset;
	tracecmd_free_record(record);
	return reached;
}

bool dat_file_read(struct dat_file *file, void (*visit)(struct tep_record *record, void *context),
		   void *context)
{
	struct tracecmd_input *handle;
	bool whole = true;

	file->visit = visit;
	file->context = context;
	while (tracecmd_iterate_events_multi((struct tracecmd_input **)file->handles.items,
					     file->handles.count, visit_record, file) < 0) {
		if (file->in_memory <= file->window)
			dat_file_refuse();
		reopen(file);
	}
	list_for_each(handle, &file->handles)
		for (int cpu = 0; cpu < tracecmd_cpus(handle); cpu++)
			whole &= reached_last_record(file, handle_at, cpu);
	catch_faults(false);
	return whole;
}

void dat_file_close(struct dat_file *file)
{
	close_buffers(file);
	tep_unref(file->tep);
	list_clear(&file->handles, NULL);
	list_clear(&file->cursors, NULL);
	index_clear(&file->by_key, free);
	close(file->fd);
	free(file->stats);
	free(damage_message);
}
