// SPDX-License-Identifier: GPL-2.0
/* Reading /proc/bank has two tellers make 150 transfers each. It never returns. */
#include <linux/marker.h>

#include "rig.h"

static int bank_transfer(int from, int to, int amount)
{
	int err;

	err = lock_account(from);
	if (err)
		goto out;
	err = lock_account(to);
	if (err)
		goto unlock;
	move_money(from, to, amount);
	unlock_account(to);
unlock:
	unlock_account(from);
out:
	return err;
}

MODULE_DESCRIPTION("Lab: find the hang");
MODULE_LICENSE("GPL");
