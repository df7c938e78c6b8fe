// SPDX-License-Identifier: GPL-2.0
/*
 * kmark record: save each CPU's raw pages, and have "trace-cmd restore" make a
 * trace.dat of them. It reads the formats last, so those of new events are there.
 */
#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "proc/proc.h"
#include "report/input.h"
#include "trace/tracing.h"
#include "util/child.h"
#include "util/file.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/text.h"

struct record_job {
	struct tracing tracing;
	struct output output;
	int *spools;		/* by CPU */
};

/* Runs trace-cmd. Returns NULL, or what it said as it failed. */
static char *trace_cmd(char *const *argv)
{
	FILE *log = must(tmpfile());
	const struct child child = {
		.argv = argv, .output = fileno(log), .error = fileno(log), .keeps_our_mask = true,
	};
	char said[256] = "trace-cmd failed", line[sizeof(said)];
	int error, status;
	pid_t pid;

	error = child_start(&child, &pid);
	if (error)
		die("cannot run trace-cmd: %s; on Debian: apt-get install trace-cmd", strerror(error));
	if (waitpid(pid, &status, 0) != pid)
		status = -1;
	rewind(log);
	while (fgets(line, sizeof(line), log))
		if (line[strspn(line, "\n ")])
			snprintf(said, sizeof(said), "%.*s", (int)strcspn(line, "\n"), line);
	fclose(log);
	return status ? text_safe(said) : NULL;
}

static __noreturn void fail_to_spool(const struct record_job *job)
{
	die("cannot write beside %s: %s", text_safe(job->output.path), strerror(errno));
}

/* Beside the output, where there must be room anyway. */
static void open_spools(struct record_job *job, size_t nr_cpus)
{
	job->spools = xzalloc(nr_cpus * sizeof(*job->spools));
	for (size_t cpu = 0; cpu < nr_cpus; cpu++) {
		job->spools[cpu] = file_open_scratch(job->output.target);
		if (job->spools[cpu] < 0)
			fail_to_spool(job);
	}
}

static void save_pages(void *context)
{
	struct record_job *job = context;
	struct instance *instance = job->tracing.instance;

	if (!job->spools)
		open_spools(job, instance->nr_cpus);
	for (size_t cpu = 0; cpu < instance->nr_cpus; cpu++)
		if (!instance_save(instance, cpu, job->spools[cpu]))
			fail_to_spool(job);
}

/* So that whoever gets the file learns what it lacks. */
static void save_notes(struct record_job *job)
{
	const char *text;

	instance_set(job->tracing.instance, "tracing_on", "1");
	list_for_each(text, &job->tracing.notes) {
		char *line __autofree = xasprintf(RECORDER_NOTE "%s", text);

		instance_set(job->tracing.instance, "trace_marker", line);
		save_pages(job);
	}
}

static bool link_to_tracefs(const char *folder, const char *prefix, const char *name)
{
	char *target __autofree = xasprintf("%s/%s%s", tracefs_tracing_dir(), prefix, name);
	char *path __autofree = xasprintf("%s/%s%s", folder, prefix, name);

	return access(target, F_OK) || !symlink(target, path);
}

/* It is there already if all of its system is. */
static bool link_event(const char *folder, const struct record *event)
{
	char *system __autofree = xasprintf("events/%s", record_text(event, "system"));
	char *name __autofree = xasprintf("%s/%s", system, record_text(event, "event"));
	char *target __autofree = xasprintf("%s/%s", tracefs_tracing_dir(), name);
	char *parent __autofree = xasprintf("%s/%s", folder, system);
	char *path __autofree = xasprintf("%s/%s", folder, name);

	return (!mkdir(parent, 0700) || errno == EEXIST) && (!symlink(target, path) || errno == EEXIST);
}

/* Only of markers that fired: tracefs searches all of a system for each name. */
static bool link_session_events(const struct record_job *job, const char *folder)
{
	struct list events = {};
	struct map names = {};
	struct record *record;
	bool ok = true;

	list_for_each(record, &job->tracing.names)
		if (tracing_name_fired(record) && !map_get(&names, record_text(record, "name")))
			map_add(&names, record_text(record, "name"), record);
	proc_load("events", &events);
	list_for_each(record, &events)
		if (map_get(&names, record_text(record, "name")) &&
		    (job->tracing.query.steps || !strcmp(record_text(record, "system"), "marker")))
			ok = ok && link_event(folder, record);
	list_clear(&events, free);
	map_clear(&names, NULL);
	return ok;
}

/* A tracefs with only the events in use: reading the formats of all takes far longer. */
static bool mirror_tracefs(const struct record_job *job, const char *folder)
{
	char *events __autofree = xasprintf("%s/events", folder);
	const char *system;
	bool ok = !mkdir(events, 0700) && link_to_tracefs(folder, "events/", "header_page") &&
		  link_to_tracefs(folder, "events/", "header_event") &&
		  link_to_tracefs(folder, "", "saved_cmdlines") &&
		  (!job->tracing.events || link_to_tracefs(folder, "", "printk_formats"));

	list_for_each(system, &job->tracing.instance->systems)
		ok = ok && link_to_tracefs(folder, "events/", system);
	return ok && link_session_events(job, folder);
}

static char *write_head(const struct record_job *job, char *folder, char *head)
{
	/* Markers name their symbols as they fire; other events may need the table. */
	char *symbols = job->tracing.events ? "/proc/kallsyms" : "/dev/null";

	if (!mirror_tracefs(job, folder))
		return xasprintf("cannot fill %s: %s", folder, strerror(errno));
	return trace_cmd((char *[]){ "trace-cmd", "restore", "-c", "-t", folder, "-k", symbols,
				     "-o", head, NULL });
}

static char *append_pages(const struct record_job *job, const char *head)
{
	const char *const words[] = { "trace-cmd", "restore", "-i", head, "-o", job->output.temporary };
	struct list argv = {};
	char *failure;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		list_add(&argv, xstrdup(words[i]));
	for (size_t cpu = 0; cpu < job->tracing.instance->nr_cpus; cpu++)
		list_add(&argv, xasprintf("/proc/%d/fd/%d", getpid(), job->spools[cpu]));
	list_add(&argv, NULL);
	failure = trace_cmd((char **)argv.items);
	list_clear(&argv, free);
	return failure;
}

static int remove_entry(const char *path, const struct stat *status __always_unused,
			int type __always_unused, struct FTW *place __always_unused)
{
	return remove(path);
}

static void write_file(struct record_job *job)
{
	char *head __autofree = NULL;
	char folder[] = P_tmpdir "/kmark-XXXXXX";
	char *failure;

	output_begin(&job->output);
	if (mkdtemp(folder)) {
		head = xasprintf("%s/head.dat", folder);
		failure = write_head(job, folder, head) ?: append_pages(job, head);
		nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	} else {
		failure = xasprintf("cannot make a folder in " P_tmpdir ": %s", strerror(errno));
	}
	if (failure) {
		unlink(job->output.temporary);
		die("cannot write %s: %s", text_safe(job->output.path), failure);
	}
	output_end(&job->output);
}

static void print_totals(const struct record_job *job, u64 nr_events)
{
	char *path __autofree = text_safe(job->output.path);
	struct json_object *totals;
	struct output output;

	if (!job->tracing.options.json) {
		note("wrote %llu event%s to %s; see 'kmark report%s%s'", nr_events, plural(nr_events),
		     path, job->tracing.options.output ? " " : "", job->tracing.options.output ? path : "");
		return;
	}
	totals = tracing_totals(&job->tracing, nr_events);
	jsonl_set_text(totals, "file", job->output.path);
	output_open(&output, NULL, OUTPUT_LIVE);
	jsonl_print(totals, output_begin(&output));
	output_end(&output);
}

static int run_record(const struct command *command, int argc, char **argv)
{
	struct record_job job = {};
	u64 nr_events;

	tracing_parse(&job.tracing, command, argc, argv);
	output_open(&job.output, job.tracing.options.output ?: "trace.dat", OUTPUT_REPLACE);
	if (!job.output.target)
		die_usage("a trace.dat must be a regular file; for a stream, use 'kmark trace'");
	/* Better to learn now that it is missing than with a recording in hand. */
	free(trace_cmd((char *[]){ "trace-cmd", "-h", NULL }));

	tracing_run(&job.tracing, save_pages, &job);
	tracing_stop(&job.tracing);
	save_pages(&job);
	nr_events = instance_count(job.tracing.instance);
	save_notes(&job);
	/* A misspelt name must not cost the last recording. */
	if (nr_events || job.tracing.notes.count) {
		write_file(&job);
		print_totals(&job, nr_events);
	}
	output_close(&job.output);
	free(job.spools);
	return tracing_finish(&job.tracing, nr_events);
}

const struct command cmd_record = {
	.name = "record",
	.operands = "GLOB",
	.summary = "save events to a trace.dat, for kmark report, trace-cmd or KernelShark",
	.examples = "  kmark record 'ds_*' -- ./workload\n"
		    "  kmark record 'ds_*' -e sched:sched_switch,block -o io.dat --duration 10s\n",
	.takes = NEEDS_GLOB | TAKES_OUTPUT | TAKES_RUN,
	.run = run_record,
};
