/* SPDX-License-Identifier: GPL-2.0 */
/* The store's back end and its workload. Treat it as a black box; the check uses its own copy. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#define NR_SAVES	40
#define NR_PHASES	4

static int store_save(int key, size_t len);

static unsigned int variant;
module_param(variant, uint, 0644);
MODULE_PARM_DESC(variant, "Another number hides the delay in another place");

static int rig_phase(unsigned int phase, size_t len)
{
	if (phase == (variant * 3 + 6) % NR_PHASES && len > 2048)
		msleep(20);
	else
		udelay(20 * (NR_PHASES - phase));
	return 0;
}

static int reserve_space(int key, size_t len)
{
	return key % 10 == 4 ? -ENOSPC : rig_phase(0, len);
}

static void compress_data(int key, size_t len)
{
	rig_phase(1, len);
}

static void write_journal(int key, size_t len)
{
	rig_phase(2, len);
}

static void write_data(int key, size_t len)
{
	rig_phase(3, len);
}

static int rig_run(struct seq_file *out, void *unused)
{
	int key, failed = 0;

	for (key = 0; key < NR_SAVES; key++)
		failed += store_save(key, 512 << key % 4) < 0;
	seq_printf(out, "%d saves, %d failed\n", NR_SAVES, failed);
	return 0;
}

static int __init rig_init(void)
{
	return proc_create_single("store", 0400, NULL, rig_run) ? 0 : -ENOMEM;
}
module_init(rig_init);

static void __exit rig_exit(void)
{
	remove_proc_entry("store", NULL);
}
module_exit(rig_exit);
