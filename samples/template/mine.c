// SPDX-License-Identifier: GPL-2.0
/*
 * A marked module to start from. Each read of /proc/mine does some work:
 *
 *	kmark stat 'mine_*' -- cat /proc/mine
 */
#include <linux/delay.h>
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#define NR_ITEMS 10

static void work_on(int item)
{
	long cookie = trace_mark_start(mine_work, "item %d", item);

	udelay(100 * item);
	trace_mark_end(mine_work, cookie, MARK_NOARGS);
}

static int mine_show(struct seq_file *file, void *unused)
{
	int item;

	for (item = 1; item <= NR_ITEMS; item++)
		work_on(item);
	trace_mark(mine_done, "items %d", NR_ITEMS);
	seq_printf(file, "%d items\n", NR_ITEMS);
	return 0;
}

static int __init mine_init(void)
{
	return proc_create_single("mine", 0444, NULL, mine_show) ? 0 : -ENOMEM;
}
module_init(mine_init);

static void __exit mine_exit(void)
{
	remove_proc_entry("mine", NULL);
}
module_exit(mine_exit);

MODULE_DESCRIPTION("A marked module to start from");
/* The kernel hides the markers of a module whose licence does not fit the GPL. */
MODULE_LICENSE("GPL");
