// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <unistd.h>

#include "join.h"
#include "util/units.h"

/* An interrupt's record shows only once the record that it interrupted is complete. */
#define SETTLE_NS	(2 * NSEC_PER_MSEC)
/* At the end, for threads that are on their way back to user mode. */
#define LAST_POKES_NS	(500 * NSEC_PER_MSEC)
#define MAX_WAITING	65536

/* It is added up once nothing holds it: the verdict to come, or the description. */
struct hit {
	u64 slot, id;
	unsigned int holds;
	bool wanted, undescribed;
	u64 ns;
	/* Until the verdict. Most are rejected under --over, and those are never unwound. */
	struct perf_record *sample;
	struct space *space;

	struct process *process;
	u64 own_tid, own_ns, helper_progress;
	struct list task, script, user, kernel;
};

static void forget_sample(struct hit *hit)
{
	if (hit->space)
		space_put(hit->space);
	free(hit->sample);
	hit->space = NULL;
	hit->sample = NULL;
}

static void free_hit(void *item)
{
	struct hit *hit = item;

	forget_sample(hit);
	if (hit->process)
		process_put(hit->process);
	list_clear(&hit->task, free);
	list_clear(&hit->script, free);
	list_clear(&hit->user, free);
	list_clear(&hit->kernel, free);
	free(hit);
}

static void add_up(struct join *join, const struct hit *hit)
{
	const struct list *parts[] = { &hit->task, &hit->script, &hit->user, &hit->kernel };
	struct flame_node *node = &join->flame.root;
	const struct frame *frame;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		list_for_each(frame, parts[i])
			node = flame_callee(node, frame->name, frame->kind);
	node->count++;
	node->ns += hit->ns;
	join->count++;
	join->undescribed += hit->undescribed;
}

static void release(struct join *join, struct hit *hit)
{
	if (--hit->holds)
		return;
	if (hit->wanted)
		add_up(join, hit);
	free_hit(hit);
}

static void decide(struct join *join, struct hit *hit, bool wanted, u64 ns)
{
	hit->wanted = wanted;
	hit->ns = ns;
	if (wanted && hit->process)
		join->truncated += !frames_add_user(&hit->user, &join->processes.unwinder,
						    hit->process, hit->space, hit->sample);
	forget_sample(hit);
	release(join, hit);
}

static void await_description(struct join *join, struct hit *hit)
{
	const struct helper *helper = hit->process->helper;

	hit->undescribed = helper;
	if (!helper || hit->sample->time < helper->attached_ns ||
	    perf_number(&join->reader, hit->sample, "handler") != helper->handler ||
	    join->waiting.count == MAX_WAITING)
		return;
	hit->own_tid = perf_number(&join->reader, hit->sample, "own_tid");
	hit->own_ns = perf_number(&join->reader, hit->sample, "own_ns");
	hit->holds++;
	list_add(&join->waiting, hit);
}

static void take_stack(struct join *join, struct perf_record *sample)
{
	const struct perf_reader *reader = &join->reader;
	enum context context = perf_number(reader, sample, "context");
	struct hit *hit = xzalloc(sizeof(*hit));
	const char *addresses;
	size_t size;

	hit->slot = perf_number(reader, sample, "slot");
	hit->id = perf_number(reader, sample, "id");
	hit->holds = 1;
	hit->sample = sample;
	frames_add_task(&hit->task, perf_array(reader, sample, "task", NULL), context);
	addresses = perf_array(reader, sample, "frames", &size);
	frames_add_kernel(&hit->kernel, &join->symbols, addresses, size, context);
	if (!size) {
		frames_add(&hit->kernel, "[no stack]", FRAME_KERNEL);
		join->no_stack++;
	}
	frames_add(&hit->kernel, perf_array(reader, sample, "name", NULL), FRAME_MARKER);

	if (sample->user.registers) {
		hit->process = process_get(&join->processes, sample->pid);
		hit->space = space_get(hit->process->space);
		await_description(join, hit);
	}
	if (!hit->slot) {
		decide(join, hit, true, perf_number(reader, sample, "duration_ns"));
		return;
	}
	/* The slot's last interval is over. If it is still here, its verdict was lost. */
	hit = index_put(&join->open, hit);
	if (hit)
		decide(join, hit, false, 0);
}

static void take_verdict(struct join *join, const struct perf_record *verdict)
{
	const struct perf_reader *reader = &join->reader;
	struct hit *hit = index_get(&join->open, perf_number(reader, verdict, "slot"));

	if (!hit || hit->id != perf_number(reader, verdict, "id"))
		return;
	index_remove(&join->open, hit->slot);
	decide(join, hit, perf_number(reader, verdict, "wanted"),
	       perf_number(reader, verdict, "duration_ns"));
}

static void take_symbol(struct join *join, const struct perf_record *record)
{
	size_t size;
	const char *name = perf_array(&join->reader, record, "name", &size);
	struct kernel_symbol *symbol = xzalloc(sizeof(*symbol) + size);

	symbol->address = perf_number(&join->reader, record, "address");
	memcpy(symbol->name, name, size);
	free(index_put(&join->symbols, symbol));
}

static void take_record(struct perf_record *record, void *context)
{
	struct join *join = context;

	if (record->header.type != PERF_RECORD_SAMPLE) {
		processes_update(&join->processes, record);
	} else if (record->event == EVENT_VERDICT) {
		take_verdict(join, record);
	} else if (record->event == EVENT_SYMBOL) {
		take_symbol(join, record);
	} else {
		take_stack(join, record);
		return;
	}
	free(record);
}

/* Returns whether to go on waiting. */
static bool fetch_description(struct hit *hit)
{
	u64 progress = helper_progress(hit->process->helper);
	enum description_state state = NOT_YET;
	struct description description;

	if (progress != hit->helper_progress)
		state = helper_find(hit->process->helper, hit->own_tid, hit->own_ns, &description);
	hit->helper_progress = progress;
	if (state == DESCRIBED) {
		frames_add_script(&hit->script, &description);
		hit->undescribed = false;
	}
	return state == NOT_YET && !hit->process->retired;
}

static bool keep_if_waiting(void *hit, void *join)
{
	if (fetch_description(hit))
		return true;
	release(join, hit);
	return false;
}

void join_start(struct join *join)
{
	join->processes.reader = &join->reader;
	helpers_announce();
	processes_scan(&join->processes);
}

static void read_until(struct join *join, u64 until)
{
	perf_read(&join->reader, until, take_record, join);
	processes_sweep(&join->processes, until);
	list_keep(&join->waiting, keep_if_waiting, join);
}

void join_poll(struct join *join)
{
	read_until(join, now_ns() - SETTLE_NS);
}

void join_finish(struct join *join)
{
	struct hit *hit;
	u64 deadline;

	read_until(join, UINT64_MAX);
	for (deadline = now_ns() + LAST_POKES_NS; join->waiting.count && now_ns() < deadline;) {
		usleep(10000);
		read_until(join, now_ns());
	}
	list_for_each(hit, &join->waiting)
		release(join, hit);
	list_clear(&join->waiting, NULL);
	index_clear(&join->open, free_hit);
	index_clear(&join->symbols, free);
	processes_clear(&join->processes);
	perf_close(&join->reader);
}
