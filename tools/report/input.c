// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "input.h"
#include "progress.h"
#include "util/text.h"
#include "util/units.h"

#define NOTE_PREFIX	"kmark: "
#define MAX_NOTES	1000

/* libtracecmd exports these two, but declares them only in a header that it does not install. */
const char *tracecmd_get_cpustats(struct tracecmd_input *handle);
const char *tracecmd_get_trace_clock(struct tracecmd_input *handle);

static const char magic[10] = "\027\010Dtracing";
static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGABRT };

static char *damage_message;

static __noreturn void die_of_damage(void)
{
	progress_end();
	fflush(stdout);
	fputs(damage_message, stderr);
	exit(EXIT_FAILURE);
}

static void on_fault(int number)
{
	(void)number;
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

static void check_file(const char *path, const char *shown)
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
	close(fd);
}

static bool open_buffers(struct input *input)
{
	struct tracecmd_input *top = tracecmd_open(input->path, TRACECMD_FL_LOAD_NO_PLUGINS);

	if (!top)
		return false;
	list_add(&input->handles, top);
	for (int i = 0; i < tracecmd_buffer_instances(top); i++) {
		struct tracecmd_input *instance = tracecmd_buffer_instance_handle(top, i);

		if (!instance)
			return false;
		list_add(&input->handles, instance);
	}
	return true;
}

/* libtracecmd prints some of its findings, even on standard output, whatever its log level. */
static bool open_quietly(struct input *input)
{
	FILE *out = stdout, *err = stderr;
	FILE *sink = must(fopencookie(NULL, "w", (cookie_io_functions_t){}));
	bool opened;

	tracecmd_set_loglevel(TEP_LOG_NONE);
	stdout = sink;
	stderr = sink;
	opened = open_buffers(input);
	stdout = out;
	stderr = err;
	fclose(sink);
	return opened;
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

/* The sum of a figure over the per_cpu/cpuN/stats files that were saved at the end. */
static u64 sum_of_stat(const char *stats, const char *label)
{
	u64 sum = 0;

	while (stats && (stats = strstr(stats, label))) {
		stats += strlen(label);
		sum += strtoull(stats, NULL, 10);
	}
	return sum;
}

void input_open(struct input *input, const char *path)
{
	char *shown __autofree = text_safe(path);
	struct tracecmd_input *handle;
	const char *stats;

	*input = (struct input){ .path = path };
	check_file(path, shown);
	damage_message = xasprintf("kmark: %s is truncated or damaged; copy or record it again\n", shown);
	catch_faults(true);
	if (!open_quietly(input))
		die_of_damage();
	list_for_each(handle, &input->handles)
		check_clock(handle, shown);

	handle = input->handles.items[0];
	input->decoder = decoder_new(tracecmd_get_tep(handle));
	stats = tracecmd_get_cpustats(handle);
	/* trace-cmd saves the figures before it has read the last entries. */
	input->recorded = sum_of_stat(stats, "\nread events:") + sum_of_stat(stats, "\nentries:");
	input->unrecorded = sum_of_stat(stats, "\noverrun:") + sum_of_stat(stats, "\ncommit overrun:") +
			    sum_of_stat(stats, "\ndropped events:");
}

/* kmark record ends its file with what it had to say, as lines in trace_marker. */
static bool take_recorder_note(struct input *input, const struct event *event)
{
	const char *text = event->kind == KIND_PRINT ? event_text(event) : "";
	const char *rest;
	s128 lost;

	if (strncmp(text, NOTE_PREFIX, strlen(NOTE_PREFIX)) || input->recorder_notes.count == MAX_NOTES)
		return false;
	text += strlen(NOTE_PREFIX);
	rest = scan_integer(text, &lost);
	if (rest && (!fnmatch(" event was lost*", rest, 0) || !fnmatch(" events were lost*", rest, 0)))
		input->unrecorded += lost;
	else
		list_add(&input->recorder_notes, text_safe(text));
	input->recorded -= !!input->recorded;
	return true;
}

static int visit_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
			void *context)
{
	struct input *input = context;
	struct event event;

	(void)handle;
	(void)cpu;
	if (!event_decode(&event, input->decoder, record))
		die_of_damage();
	if (take_recorder_note(input, &event))
		return 0;
	if (!input->nr_events++)
		input->first_ns = event.time_ns;
	input->last_ns = MAX(input->last_ns, event.time_ns);
	input->lost += MAX(event.lost_before, 0);
	input->lost_more |= event.lost_before < 0;
	progress_step("reading", input->nr_events, input->recorded);
	input->visit(&event, input->context);
	return 0;
}

void input_read(struct input *input, void (*visit)(const struct event *event, void *context),
		void *context)
{
	input->visit = visit;
	input->context = context;
	if (tracecmd_iterate_events_multi((struct tracecmd_input **)input->handles.items,
					  input->handles.count, visit_record, input) < 0)
		die_of_damage();
	progress_end();
	catch_faults(false);

	/* A full page has no room to say how many were lost before it, but the totals do. */
	if (input->unrecorded && input->unrecorded >= input->lost) {
		input->lost = input->unrecorded;
		input->lost_more = false;
	}
	if (input->recorded > input->nr_events)
		input->missing = input->recorded - input->nr_events;
}

void input_notes(const struct input *input, struct list *notes)
{
	const char *text;

	list_for_each(text, &input->recorder_notes)
		list_add(notes, xasprintf("while recording: %s", text));
	if (input->lost || input->lost_more)
		list_add(notes, xasprintf("%s%llu event%s lost while recording; record fewer markers, or with a larger buffer",
					  input->lost_more ? "more than " : "", input->lost,
					  input->lost == 1 ? " was" : "s were"));
	if (input->missing)
		list_add(notes, xasprintf("the file lacks %llu of the %llu events that were recorded: it is damaged, or was cut down",
					  input->missing, input->recorded));
}

void input_close(struct input *input)
{
	decoder_free(input->decoder);
	for (size_t i = input->handles.count; i--;)
		tracecmd_close(input->handles.items[i]);
	list_clear(&input->handles, NULL);
	list_clear(&input->recorder_notes, free);
	free(damage_message);
}
