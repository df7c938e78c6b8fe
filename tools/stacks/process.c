// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "process.h"
#include "util/file.h"
#include "util/units.h"

/* The bodies of records, from <linux/perf_event.h>. */
struct task_body {
	uint32_t pid, parent_pid, tid;
};

struct mmap2_body {
	uint32_t pid, tid;
	u64 address, length, offset;
	uint32_t major, minor;
	u64 inode, generation;
	uint32_t protection, flags;
	char path[];
};

static struct space *new_space(void)
{
	return space_get(xzalloc(sizeof(struct space)));
}

struct space *space_get(struct space *space)
{
	space->users++;
	return space;
}

void space_put(struct space *space)
{
	if (--space->users)
		return;
	list_clear(&space->mappings, free);
	free(space);
}

void process_put(struct process *process)
{
	if (--process->users)
		return;
	space_put(process->space);
	helper_put(process->helper);
	jit_clear(&process->jit);
	free(process);
}

static void retire(void *item)
{
	struct process *process = item;

	process->retired = true;
	process_put(process);
}

/* @parent is NULL for a new program. */
static struct process *add_process(struct processes *processes, pid_t pid,
				   const struct process *parent)
{
	struct process *process = xzalloc(sizeof(*process)), *old;

	process->pid = pid;
	process->users = 1;
	process->space = parent ? space_get(parent->space) : new_space();
	process->helper = parent ? helper_get(parent->helper) : NULL;
	old = index_put(&processes->by_pid, process);
	if (old)
		retire(old);
	return process;
}

static struct process *find_process(struct processes *processes, pid_t pid)
{
	return index_get(&processes->by_pid, pid) ?: add_process(processes, pid, NULL);
}

struct process *process_get(struct processes *processes, pid_t pid)
{
	struct process *process = find_process(processes, pid);

	process->users++;
	return process;
}

/* Returns a copy of the path that lasts. */
static const char *learn_file(struct processes *processes, pid_t pid, struct unwind_mapping mapping)
{
	char *key __autofree = xasprintf("%llu %s", mapping.inode, mapping.path);
	char *mapped __autofree = NULL;
	char *path = map_get(&processes->files, key);
	struct list only = {};
	struct stat status;

	if (path)
		return path;
	path = xstrdup(mapping.path);
	map_add(&processes->files, key, path);
	if (*path != '/' || (!stat(path, &status) && status.st_ino == mapping.inode))
		return path;

	/* Replaced, or in a container. The unwinder must open it while the process lives. */
	mapped = unwind_mapped_path(pid, &mapping);
	mapping.open_as = mapped;
	list_add(&only, &mapping);
	unwind_name(&processes->unwinder, &only, mapping.address);
	list_clear(&only, NULL);
	return path;
}

static bool covers(const struct unwind_mapping *outer, const struct unwind_mapping *inner)
{
	return outer->address <= inner->address &&
	       outer->address + outer->length >= inner->address + inner->length;
}

static bool overlap(const struct unwind_mapping *a, const struct unwind_mapping *b)
{
	return a->address < b->address + b->length && b->address < a->address + a->length;
}

static void add_copy(struct space *space, const struct unwind_mapping *mapping)
{
	list_add(&space->mappings, xmemdup(mapping, sizeof(*mapping)));
}

/* A JIT compiler maps code all the time, which matters only where it hides a file. */
static bool hides_file(const struct space *space, const struct unwind_mapping *anonymous)
{
	const struct unwind_mapping *old;

	for (size_t i = space->mappings.count; i--;) {
		old = space->mappings.items[i];
		if (old->path ? overlap(old, anonymous) : covers(old, anonymous))
			return old->path;
	}
	return false;
}

static void add_mapping(struct processes *processes, pid_t pid, struct unwind_mapping mapping,
			bool executable)
{
	const struct unwind_mapping *old;
	struct process *process;
	struct space *space;

	if (!executable && !helper_is_ring(mapping.path))
		return;
	process = find_process(processes, pid);
	if (!executable) {
		if (!process->helper)
			process->helper = helper_attach(processes->reader, pid, &mapping);
		return;
	}
	if (mapping.inode || !strcmp(mapping.path, "[vdso]"))
		mapping.path = learn_file(processes, pid, mapping);
	else if (hides_file(process->space, &mapping))
		mapping.path = NULL;
	else
		return;

	space = new_space();
	list_for_each(old, &process->space->mappings)
		if (!covers(&mapping, old))
			add_copy(space, old);
	add_copy(space, &mapping);
	space_put(process->space);
	process->space = space;
}

static void scan_process(struct processes *processes, pid_t pid)
{
	u64 began = now_ns();

	char *maps __autofree = file_read("/proc/%d/maps", pid);
	char *rest = maps, *line;

	while ((line = strsep(&rest, "\n"))) {
		struct unwind_mapping mapping;
		bool executable;

		if (!unwind_parse_mapping(line, &mapping, &executable))
			continue;
		find_process(processes, pid)->scanned_ns = began;
		add_mapping(processes, pid, mapping, executable);
	}
}

void processes_scan(struct processes *processes)
{
	DIR *directory = opendir("/proc");
	const struct dirent *entry;

	if (!directory)
		die("cannot read /proc: %s", strerror(errno));
	while ((entry = readdir(directory))) {
		pid_t pid = strtol(entry->d_name, NULL, 10);

		if (pid > 0)
			scan_process(processes, pid);
	}
	closedir(directory);
}

void processes_update(struct processes *processes, const struct perf_record *record)
{
	const struct mmap2_body *map = (const void *)record->body;
	const struct task_body *task = (const void *)record->body;
	const struct process *known = index_get(&processes->by_pid, task->pid);

	/* The scan has shown its outcome. And 0 stands for all that are outside our namespace. */
	if (!task->pid || (known && record->time < known->scanned_ns &&
			   record->header.type != PERF_RECORD_EXIT))
		return;
	switch (record->header.type) {
	case PERF_RECORD_MMAP2:
		add_mapping(processes, map->pid,
			    (struct unwind_mapping){ map->address, map->length, map->offset, map->path,
						     .inode = map->inode },
			    map->protection & PROT_EXEC);
		break;
	case PERF_RECORD_COMM:
		if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
			add_process(processes, task->pid, NULL);
		break;
	case PERF_RECORD_FORK:
		if (task->pid != task->parent_pid)
			add_process(processes, task->pid,
				    index_get(&processes->by_pid, task->parent_pid));
		break;
	case PERF_RECORD_EXIT:
		/* Its other threads may live on. */
		if (task->pid == task->tid)
			list_add(&processes->leaving, process_get(processes, task->pid));
		break;
	}
}

void processes_sweep(struct processes *processes, u64 until)
{
	struct list staying = {};
	struct process *process;

	list_for_each(process, &processes->leaving) {
		if (!process->gone_ns && kill(process->pid, 0) && errno == ESRCH)
			process->gone_ns = now_ns();
		if (!process->retired && (!process->gone_ns || process->gone_ns >= until)) {
			list_add(&staying, process);
			continue;
		}
		if (!process->retired) {
			index_remove(&processes->by_pid, process->pid);
			process->retired = true;
			process->users--;
		}
		process_put(process);
	}
	list_clear(&processes->leaving, NULL);
	processes->leaving = staying;
}

void processes_clear(struct processes *processes)
{
	list_clear(&processes->leaving, retire);
	index_clear(&processes->by_pid, retire);
	unwinder_clear(&processes->unwinder);
	map_clear(&processes->files, free);
}
