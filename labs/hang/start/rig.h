/* SPDX-License-Identifier: GPL-2.0 */
/* The accounts, and two tellers who move money between them. The check uses its own copy. */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/proc_fs.h>
#include <linux/random.h>
#include <linux/sched/signal.h>
#include <linux/seq_file.h>

#define NR_ACCOUNTS	3
#define NR_TELLERS	2
#define NR_TRANSFERS	150	/* for each teller */

static int bank_transfer(int from, int to, int amount);

static struct mutex locks[NR_ACCOUNTS];
static long balances[NR_ACCOUNTS];
static atomic_long_t expected[NR_ACCOUNTS];
static DECLARE_COMPLETION(teller_done);

static unsigned int progress;
module_param(progress, uint, 0444);
MODULE_PARM_DESC(progress, "Changes whenever a lock is taken");

static bool jammed;
module_param(jammed, bool, 0644);
MODULE_PARM_DESC(jammed, "No lock can be had");

/* Fails only when the run is interrupted, which is what lets a hung module be unloaded. */
static int lock_account(int account)
{
	while (READ_ONCE(jammed))
		if (schedule_timeout_killable(HZ))
			return -EINTR;
	if (mutex_lock_killable(&locks[account]))
		return -EINTR;
	progress++;
	usleep_range(500, 1000);
	return 0;
}

static void unlock_account(int account)
{
	mutex_unlock(&locks[account]);
}

/* The caller holds both locks. Without them, money is lost. */
static void move_money(int from, int to, int amount)
{
	long debited = balances[from] - amount, credited = balances[to] + amount;

	usleep_range(100, 200);
	balances[from] = debited;
	balances[to] = credited;
}

static int rig_teller(void *unused)
{
	int i;

	allow_signal(SIGKILL);
	complete(&teller_done);
	for (i = 0; i < NR_TRANSFERS && !signal_pending(current); i++) {
		int from = get_random_u32_below(NR_ACCOUNTS);
		int to = (from + 1 + get_random_u32_below(NR_ACCOUNTS - 1)) % NR_ACCOUNTS;
		int amount = 1 + get_random_u32_below(100);

		if (bank_transfer(from, to, amount))
			break;
		atomic_long_sub(amount, &expected[from]);
		atomic_long_add(amount, &expected[to]);
	}
	complete(&teller_done);
	return 0;
}

/* All on CPU 0, where the check waits too: a busy host then cannot look like a hang. */
static int rig_run_tellers(void)
{
	struct task_struct *tellers[NR_TELLERS];
	int nr, i, err = 0;

	reinit_completion(&teller_done);
	for (nr = 0; nr < NR_TELLERS; nr++) {
		tellers[nr] = kthread_create(rig_teller, NULL, "teller%d", nr);
		err = PTR_ERR_OR_ZERO(tellers[nr]);
		if (err)
			break;
		kthread_bind(get_task_struct(tellers[nr]), 0);
		wake_up_process(tellers[nr]);
		wait_for_completion(&teller_done);
	}
	for (i = 0; i < nr && !err; i++)
		err = wait_for_completion_interruptible(&teller_done);
	for (i = 0; i < nr; i++)
		send_sig(SIGKILL, tellers[i], 1);
	for (i = 0; i < nr; i++) {
		kthread_stop(tellers[i]);
		put_task_struct(tellers[i]);
	}
	return err;
}

static int rig_run(struct seq_file *out, void *unused)
{
	static DEFINE_MUTEX(one_run);
	bool balanced = true;
	int i, err;

	if (!mutex_trylock(&one_run))
		return -EBUSY;
	for (i = 0; i < NR_ACCOUNTS; i++) {
		mutex_init(&locks[i]);
		balances[i] = 0;
		atomic_long_set(&expected[i], 0);
	}
	err = rig_run_tellers();
	for (i = 0; i < NR_ACCOUNTS; i++)
		balanced &= balances[i] == atomic_long_read(&expected[i]);
	seq_puts(out, balanced ? "the books balance\n" : "the books are wrong\n");
	mutex_unlock(&one_run);
	return err;
}

static int __init rig_init(void)
{
	return proc_create_single("bank", 0400, NULL, rig_run) ? 0 : -ENOMEM;
}
module_init(rig_init);

static void __exit rig_exit(void)
{
	remove_proc_entry("bank", NULL);
}
module_exit(rig_exit);
