// SPDX-License-Identifier: GPL-2.0
/* /proc/marker/stacks: the life of a stacks probe, and its counters. */
#include <linux/slab.h>

#include "../proc.h"
#include "probes.h"
#include "session.h"
#include "stacks.h"

static int stacks_attach(struct marker_link *link)
{
	struct marker_stacks *stacks = container_of(link->probe, struct marker_stacks, probe);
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
	name->link = link;
	link->data = name;

	mutex_lock(&stacks->lock);
	list_add_tail(&name->node, &stacks->names);
	mutex_unlock(&stacks->lock);
	return 0;
}

static void stacks_detach(struct marker_link *link)
{
	struct stacks_name *name = link->data;

	mutex_lock(&name->stacks->lock);
	list_del(&name->node);
	mutex_unlock(&name->stacks->lock);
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
	int err = marker_line_pattern(line, stacks->pattern);
	struct word word;

	while (!err && (word = marker_line_word(line)).len) {
		if (marker_word_option(&word, "tag="))
			err = marker_word_number(line, word, 0, U64_MAX, &stacks->tag);
		else if (marker_word_option(&word, "over="))
			err = marker_word_number(line, word, 0, U64_MAX, &stacks->over_ns);
		else if (marker_word_is(word, "at_start"))
			stacks->at_start = true;
		else if (marker_word_is(word, "where"))
			err = marker_filter_parse(line, &stacks->where);
		else
			err = line_refuse(line, word.text, "expected tag=, over=, at_start or where");
	}
	return err ?: marker_filter_resolve(&stacks->where, line->error);
}

static void stacks_free(void *data)
{
	struct marker_stacks *stacks = data;

	marker_probe_unregister(&stacks->probe);
	unregister_module_notifier(&stacks->module_notifier);
	free_percpu(stacks->scratch);
	kvfree(stacks);
}

static void *stacks_start(struct line *line)
{
	struct marker_stacks *stacks = kvzalloc(sizeof(*stacks), GFP_KERNEL);
	int err;

	if (!stacks)
		return ERR_PTR(-ENOMEM);
	mutex_init(&stacks->lock);
	INIT_LIST_HEAD(&stacks->names);
	stacks->module_notifier.notifier_call = forget_symbols;
	stacks->probe = (struct marker_probe){
		.name = "stacks",
		.pattern = stacks->pattern,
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
	err = stacks->scratch ? parse(stacks, line) : -ENOMEM;
	err = err ?: register_module_notifier(&stacks->module_notifier) ?:
	      marker_probe_register(&stacks->probe);
	if (!err) {
		mutex_lock(&stacks->lock);
		err = marker_filter_check(&stacks->where, &stacks->known, line->error);
		mutex_unlock(&stacks->lock);
	}
	if (!err)
		return stacks;
	stacks_free(stacks);
	return ERR_PTR(err);
}

static void stacks_stop(void *data)
{
	struct marker_stacks *stacks = data;

	marker_probe_stop(&stacks->probe);
}

static void show_name(struct seq_file *m, const struct stacks_name *name)
{
	struct stacks_counts sum = {};
	struct marker_counts counts;
	unsigned int cpu, cause;
	u64 abandoned = 0;

	for_each_possible_cpu(cpu) {
		const struct stacks_counts *mine = per_cpu_ptr(name->counts, cpu);

		sum.wanted += READ_ONCE(mine->wanted);
		sum.filtered += READ_ONCE(mine->filtered);
		sum.ended += READ_ONCE(mine->ended);
		sum.taken += READ_ONCE(mine->taken);
	}
	marker_link_counts(name->link, &counts);
	for (cause = 0; cause < MARKER_NR_CAUSES; cause++)
		abandoned += counts.abandoned[cause];

	seq_printf(m, "%s name=%s wanted=%llu filtered=%llu taken=%llu missed=%llu",
		   name->link->marker->interval ? "interval" : "event", name->text, sum.wanted,
		   sum.filtered, sum.taken, counts.missed);
	if (name->link->marker->interval)
		seq_printf(m, " open=%llu dropped=%llu abandoned=%llu unmatched=%llu",
			   counts.started - sum.ended - counts.dropped - abandoned, counts.dropped,
			   abandoned, counts.unmatched);
	seq_putc(m, '\n');
}

static int stacks_show(struct seq_file *m, void *data)
{
	struct marker_stacks *stacks = data;
	const struct stacks_name *name;

	mutex_lock(&stacks->lock);
	list_for_each_entry(name, &stacks->names, node)
		show_name(m, name);
	mutex_unlock(&stacks->lock);
	return 0;
}

static const struct session_ops stacks_ops = {
	.start = stacks_start,
	.stop = stacks_stop,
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
}
