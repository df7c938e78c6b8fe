// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "frames.h"
#include "util/units.h"

#define MAX_USER_FRAMES		256
#define MAX_KERNEL_FRAMES	128	/* as STACKS_MAX_FRAMES in the kernel */
#define TRUNCATED		"[truncated]"

static const struct {
	const char *label;
	const char *entries;	/* the functions through which it is entered */
} interrupts[] = {
	[IN_SOFTIRQ] = { "[softirq]", "@(handle_softirqs|__do_softirq)?(.*)" },
	[IN_HARDIRQ] = { "[hardirq]", "@(asm_*|el[01][ht]_64_irq)" },
	[IN_NMI] = { "[nmi]", "@(*exc_nmi|el[01][ht]_64_*)" },
};

void frames_add(struct list *frames, const char *name, enum frame_kind kind)
{
	size_t size = strlen(name) + 1;
	struct frame *frame = xzalloc(sizeof(*frame) + size);

	frame->kind = kind;
	memcpy(frame->name, name, size);
	list_add(frames, frame);
}

void frames_add_task(struct list *frames, const char *comm, enum context context)
{
	frames_add(frames, context == IN_TASK ? comm : interrupts[context].label, FRAME_TASK);
}

void frames_add_script(struct list *frames, const struct description *description)
{
	const char *text = description->text, *end = text + description->size;
	struct list names = {};

	for (const char *name = text; name < end; name += strlen(name) + 1)
		list_add(&names, (void *)name);
	if (description->truncated)
		frames_add(frames, TRUNCATED, FRAME_SCRIPT);
	for (size_t i = names.count; i--;)
		frames_add(frames, names.items[i], FRAME_SCRIPT);
	list_clear(&names, NULL);
}

static void add_user_frame(struct list *frames, const struct unwind_frame *frame,
			   struct process *process, u64 time)
{
	char *file __autofree = NULL;
	const char *compiled;

	if (frame->function) {
		frames_add(frames, frame->function, FRAME_USER);
		return;
	}
	if (process->jit_read_ns <= time) {
		process->jit_read_ns = now_ns();
		jit_update(&process->jit, process->pid);
	}
	compiled = jit_name(&process->jit, frame->address);
	/* With no offset, so that the calls from one nameless function add up. */
	file = xasprintf("[%s]", frame->path ? basename(frame->path) : "unknown");
	frames_add(frames, compiled ?: file, compiled ? FRAME_SCRIPT : FRAME_USER);
}

bool frames_add_user(struct list *frames, struct unwinder *unwinder, struct process *process,
		     const struct space *space, const struct perf_record *sample)
{
	struct unwind_frame found[MAX_USER_FRAMES];
	struct user_sample user = sample->user;
	struct unwind_thread thread;
	bool complete = false;
	size_t count = 0;

	if (!user.registers)
		return true;
	thread = user_sample_thread(&user);
	thread.mappings = &space->mappings;
	/* A worker that the kernel runs for a process has never been in user mode. */
	if (user.can_unwind && !thread.registers.value[UNWIND_PC])
		return true;
	if (user.can_unwind)
		count = unwind(unwinder, &thread, found, ARRAY_SIZE(found), &complete);
	if (!complete)
		frames_add(frames, TRUNCATED, FRAME_USER);
	while (count--)
		add_user_frame(frames, &found[count], process, sample->time);
	return complete;
}

/* In marker.ko, or the helper that <linux/marker.h> puts into the marked module. */
static bool is_ours(const char *name)
{
	return strstr(name, " [marker]") || skip_prefix(name, "__marker_");
}

void frames_add_kernel(struct list *frames, const struct index *symbols, const char *addresses,
		       size_t size, enum context context)
{
	const char *names[MAX_KERNEL_FRAMES];
	bool entered = false;
	size_t count = 0, at;

	/* What lies beyond an interrupt's entry is the work of a bystander. */
	for (at = 0; at < size / sizeof(u64) && at < ARRAY_SIZE(names) && !entered; at++) {
		const struct kernel_symbol *symbol;
		u64 address;

		memcpy(&address, addresses + at * sizeof(u64), sizeof(u64));
		symbol = index_get(symbols, address);
		names[count] = symbol ? symbol->name : "[unknown]";
		entered = context != IN_TASK &&
			  !fnmatch(interrupts[context].entries, names[count], FNM_EXTMATCH);
		count += !is_ours(names[count]);
	}
	if (at == ARRAY_SIZE(names) && !entered)
		frames_add(frames, TRUNCATED, FRAME_KERNEL);
	while (count--)
		frames_add(frames, names[count], FRAME_KERNEL);
}
