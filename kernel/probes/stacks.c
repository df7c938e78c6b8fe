// SPDX-License-Identifier: GPL-2.0
/* /proc/marker/stacks: the life of a stacks probe, and its counters. */
#include <linux/slab.h>

#include "../proc.h"
#include "probes.h"
#include "stacks.h"

#define to_stacks(pointer) container_of(pointer, struct marker_stacks, session)

static int stacks_attach(struct marker_link *link)
{
	struct marker_stacks *stacks = link_session(link, struct marker_stacks);
	struct stacks_name *name = kzalloc(sizeof(*name), GFP_KERNEL);

	if (!name)
		return -ENOMEM;
	name->counts = alloc_percpu(struct stacks_counts);
	if (!name->counts) {
		kfree(name);
		return -ENOMEM;
	}
	name->stacks = stacks;
	name->tag = stacks->tag;
	name->text = link->marker->name;
	name->size = strlen(name->text) + 1;
	marker_session_add_name(link, &name->common);
	return 0;
}

static void stacks_detach(struct marker_link *link)
{
	struct stacks_name *name = link->data;

	free_percpu(name->counts);
	kfree(name);
}

/* A new module may lie where an old one did. */
static int forget_symbols(struct notifier_block *notifier, unsigned long state, void *module)
{
	struct marker_stacks *stacks = container_of(notifier, struct marker_stacks, module_notifier);
	int set, way;

	for (set = 0; state == MODULE_STATE_COMING && set < ARRAY_SIZE(stacks->named); set++)
		for (way = 0; way < STACKS_NAMED_WAYS; way++)
			WRITE_ONCE(stacks->named[set][way], 0);
	return NOTIFY_DONE;
}

static int parse(struct marker_stacks *stacks, struct line *line)
{
	struct word word;
	int err = 0;

	while (!err && (word = marker_line_word(line)).len) {
		if (marker_word_option(&word, "tag="))
			err = marker_word_number(line, word, 0, U64_MAX, &stacks->tag);
		else if (marker_word_option(&word, "over="))
			err = marker_word_number(line, word, 0, U64_MAX, &stacks->over_ns);
		else if (marker_word_is(word, "at_start"))
			stacks->at_start = true;
		else if (marker_word_is(word, "where"))
			err = marker_filter_parse(line, &stacks->session.where);
		else
			err = line_refuse(line, word.text, "expected tag=, over=, at_start or where");
	}
	return err;
}

static int stacks_start(struct session *session, struct line *line)
{
	struct marker_stacks *stacks = to_stacks(session);

	stacks->module_notifier.notifier_call = forget_symbols;
	session->probe = (struct marker_probe){
		.name = "stacks",
		.saved_size = sizeof(bool),
		.hit = marker_stacks_hit,
		.start = marker_stacks_start,
		.end = marker_stacks_end,
		.abandon = marker_stacks_abandon,
		.attach = stacks_attach,
		.detach = stacks_detach,
		.connect = marker_stacks_connect,
		.disconnect = marker_stacks_disconnect,
	};
	stacks->scratch = alloc_percpu(struct stacks_scratch);
	if (!stacks->scratch)
		return -ENOMEM;
	return parse(stacks, line) ?: register_module_notifier(&stacks->module_notifier) ?:
	       marker_session_attach(session, line->error);
}

static void stacks_free(struct session *session)
{
	unregister_module_notifier(&to_stacks(session)->module_notifier);
	free_percpu(to_stacks(session)->scratch);
}

static void show_name(struct seq_file *m, const struct stacks_name *name)
{
	bool interval = name->common.link->marker->interval;
	u64 ended = marker_sum_cpus(name->counts->ended);
	struct marker_counts counts;

	marker_link_counts(name->common.link, &counts);
	seq_printf(m, "%s name=%s wanted=%llu filtered=%llu taken=%llu missed=%llu",
		   interval ? "interval" : "event", name->text, marker_sum_cpus(name->counts->wanted),
		   marker_sum_cpus(name->counts->filtered), marker_sum_cpus(name->counts->taken),
		   counts.missed);
	if (interval)
		seq_printf(m, " open=%llu dropped=%llu abandoned=%llu unmatched=%llu",
			   marker_still_open(&counts, ended), counts.dropped,
			   marker_abandoned(&counts), counts.unmatched);
	seq_putc(m, '\n');
}

static int stacks_show(struct seq_file *m, struct session *session)
{
	const struct stacks_name *name;

	list_for_each_entry(name, &session->names, common.node)
		show_name(m, name);
	return 0;
}

static const struct session_ops stacks_ops = {
	.size = sizeof(struct marker_stacks),
	.start = stacks_start,
	.show = stacks_show,
	.free = stacks_free,
};

int marker_stacks_init(void)
{
	return marker_session_add("stacks", &stacks_ops);
}

void marker_stacks_exit(void)
{
	marker_proc_remove("stacks");
	marker_stacks_cancel_pokes();
}
