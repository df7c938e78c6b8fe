// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <event-parse.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "task_look.h"
#include "task_sample.h"
#include "util/file.h"
#include "util/jsonl.h"
#include "util/units.h"

#define TRIES			30
#define TRY_MS			100
#define MOST_FRAMES		256
/* The kernel's PF_KTHREAD and PROC_PID_INIT_INO. */
#define KERNEL_THREAD		0x00200000
#define FIRST_PID_NAMESPACE	0xeffffffc

struct task {
	pid_t tid;
	int folder;		/* in /proc; it never comes to mean another task */
	int memory;
	bool is_kernel_thread;
	struct list mappings;
	struct unwinder unwinder;
	FILE *findings;
};

static void tell(struct task *task, const char *key, struct json_object *value)
{
	struct json_object *line = jsonl_object();

	jsonl_set(line, key, value);
	jsonl_print(line, task->findings);
	fflush(task->findings);
}

static __printf(2, 3) void explain(struct task *task, const char *fmt, ...)
{
	char *text __autofree = NULL;
	va_list args;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	tell(task, "stack_note", jsonl_text(text));
}

static struct json_object *push_frame(struct json_object *stack, const char *function, u64 offset,
				      const char *object)
{
	struct json_object *frame = jsonl_push(stack, jsonl_object());

	jsonl_set_text(frame, "function", function);
	jsonl_set_integer(frame, "offset", offset);
	jsonl_set_text(frame, "object", object);
	return frame;
}

/* A line is "[<0>] function+0x1f/0x40 [module]". */
static void tell_blocked_kernel_stack(struct task *task)
{
	char *text __autofree = file_read_at(task->folder, "stack");
	struct json_object *stack = jsonl_array();
	char *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		char *function __autofree = NULL, *module __autofree = NULL;
		u64 offset = 0;

		if (sscanf(line, "%*s %m[^+]+%llx/%*x [%m[^] ]", &function, &offset, &module) >= 1)
			push_frame(stack, function, offset, module);
	}
	tell(task, "kernel_stack", stack);
}

static void tell_sampled_kernel_stack(struct task *task, const struct task_sample *sample)
{
	char *symbols __autofree = NULL;
	struct json_object *stack = jsonl_array();
	struct tep_handle *tep = must(tep_alloc());

	if (sample->nr_kernel_frames)
		symbols = file_read("/proc/kallsyms");
	if (symbols)
		tep_parse_kallsyms(tep, symbols);
	for (size_t i = 0; i < sample->nr_kernel_frames; i++) {
		/* A call can be the last instruction of its function. */
		u64 address = sample->kernel_frames[i], within = address - (i > 0);

		push_frame(stack, tep_find_function(tep, within),
			   address - tep_find_function_address(tep, within), NULL);
	}
	tep_free(tep);
	tell(task, "kernel_stack", stack);
}

static void free_mapping(void *item)
{
	struct unwind_mapping *mapping = item;

	free((char *)mapping->path);
	free((char *)mapping->open_as);
	free(mapping);
}

static void load_mappings(struct task *task)
{
	char *text __autofree = file_read_at(task->folder, "maps");
	char *rest = text, *line;

	list_clear(&task->mappings, free_mapping);
	while ((line = strsep(&rest, "\n"))) {
		struct unwind_mapping mapping;
		bool executable;

		if (!unwind_parse_mapping(line, &mapping, &executable) || !executable)
			continue;
		mapping.path = xstrdup(mapping.path);
		mapping.open_as = unwind_mapped_path(task->tid, &mapping);
		list_add(&task->mappings, xmemdup(&mapping, sizeof(mapping)));
	}
}

static struct json_object *user_stack(struct task *task, struct unwind_thread *thread, bool *complete)
{
	struct json_object *stack = jsonl_array();
	struct unwind_frame frames[MOST_FRAMES];
	size_t count;

	load_mappings(task);
	thread->mappings = &task->mappings;
	count = unwind(&task->unwinder, thread, frames, MOST_FRAMES, complete);
	for (const struct unwind_frame *frame = frames; frame < frames + count; frame++) {
		struct json_object *object = push_frame(stack, frame->function,
							frame->path ? frame->offset : frame->address,
							frame->path);

		if (frame->inferred)
			jsonl_set_bool(object, "inferred", true);
	}
	return stack;
}

static void tell_user_stack(struct task *task, struct json_object *stack, bool complete)
{
	tell(task, "user_stack", stack);
	if (!complete)
		explain(task, "the user stack goes on, but could not be followed further");
}

static bool read_memory(void *context, u64 address, u64 *word)
{
	const struct task *task = context;

	return pread(task->memory, word, sizeof(*word), address) == sizeof(*word);
}

/* The line is "running", or ends in SP and PC. */
static bool parse_syscall(const char *line, struct unwind_registers *registers)
{
	const char *pc = line ? strrchr(line, ' ') : NULL;
	const char *sp = pc ? memrchr(line, ' ', pc - line) : NULL;

	if (!sp)
		return false;
	unwind_set_register(registers, UNWIND_SP, strtoull(sp, NULL, 16));
	unwind_set_register(registers, UNWIND_PC, strtoull(pc, NULL, 16));
	return true;
}

/* Returns false if the task is running, or moved while we looked. */
static bool look_at_blocked(struct task *task)
{
	char *before __autofree = file_read_at(task->folder, "syscall");
	char *after __autofree = NULL;
	struct unwind_thread thread = { .read = read_memory, .context = task };
	struct json_object *stack;
	bool complete;

	if (!parse_syscall(before, &thread.registers))
		return false;
	tell_blocked_kernel_stack(task);
	if (task->is_kernel_thread)
		return true;
	stack = user_stack(task, &thread, &complete);
	after = file_read_at(task->folder, "syscall");
	if (!after || strcmp(before, after)) {
		json_object_put(stack);
		return false;
	}
	tell_user_stack(task, stack, complete);
	return true;
}

static void look_at_sample(struct task *task, struct task_sample *sample)
{
	tell_sampled_kernel_stack(task, sample);
	if (sample->user.can_unwind) {
		struct unwind_thread thread = user_sample_thread(&sample->user);
		bool complete;
		struct json_object *stack = user_stack(task, &thread, &complete);

		tell_user_stack(task, stack, complete);
	} else if (!task->is_kernel_thread) {
		explain(task, "no user stack: the task runs no 64-bit user code");
	}
}

/* Returns its state, or 0, with the reason told, if it is gone. */
static char check_alive(struct task *task, u64 alive_at)
{
	char *line __autofree = file_read_at(task->folder, "stat");
	const char *fields = line ? strrchr(line, ')') : NULL;
	u64 age = now_ns() - alive_at, flags, began;
	char state;

	if (!fields ||
	    sscanf(fields, ") %c %*s %*s %*s %*s %*s %llu %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu",
		   &state, &flags, &began) != 3 || state == 'Z' || state == 'X') {
		explain(task, "no stacks: the task has exited");
		return 0;
	}
	/* NTP may steer the clock by a part in 2,000, which the markers' clock does not follow. */
	age -= age / 1000;
	if (began * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK)) + age > clock_ns(CLOCK_BOOTTIME)) {
		explain(task, "no stacks: the task has exited, and another has its id");
		return 0;
	}
	task->is_kernel_thread = flags & KERNEL_THREAD;
	return state;
}

static void look_at_running(struct task *task, u64 alive_at)
{
	struct task_sample sample;
	int error = task_sample_open(&sample, task->tid) ? 0 : errno, tries;

	for (tries = 0; tries < TRIES && check_alive(task, alive_at); tries++) {
		if (error) {
			poll(NULL, 0, TRY_MS);
		} else if (task_sample_wait(&sample, TRY_MS)) {
			look_at_sample(task, &sample);
			break;
		}
		if (look_at_blocked(task))
			break;
	}
	if (tries == TRIES && error)
		explain(task, "the task is running, and perf cannot sample it: %s", strerror(error));
	else if (tries == TRIES)
		explain(task, "the task is runnable, but gets no CPU or has interrupts off");
	task_sample_close(&sample);
}

static void look(struct task *task, u64 alive_at)
{
	char *path __autofree = xasprintf("/proc/%d", task->tid);
	struct stat namespace;
	char state;

	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != FIRST_PID_NAMESPACE) {
		explain(task, "no stacks: run kmark outside the container, where the kernel's pids hold");
		return;
	}
	task->folder = open(path, O_RDONLY | O_DIRECTORY);
	state = check_alive(task, alive_at);
	if (!state)
		return;
	tell(task, "state", jsonl_text((char[]){ state, '\0' }));
	task->memory = openat(task->folder, "mem", O_RDONLY);
	if (!look_at_blocked(task))
		look_at_running(task, alive_at);
}

void task_look(pid_t tid, u64 alive_at, FILE *findings)
{
	look(&(struct task){ .tid = tid, .findings = findings }, alive_at);
}
