// SPDX-License-Identifier: GPL-2.0
/*
 * kmark open showed both tellers past one_locked, one with from=A to=B and the other
 * with from=B to=A: each held what the other wanted. With the lower account always
 * locked first, no such cycle can form.
 */
#include <linux/marker.h>

#include "rig.h"

static int bank_transfer(int from, int to, int amount)
{
	long cookie = trace_mark_start(bank_transfer, "from %d to %d", from, to);
	int first = min(from, to), second = max(from, to);
	int err;

	err = lock_account(first);
	if (err)
		goto out;
	trace_mark_step(bank_transfer, cookie, one_locked, "account %d", first);
	err = lock_account(second);
	if (err)
		goto unlock;
	trace_mark_step(bank_transfer, cookie, both_locked, "account %d", second);
	move_money(from, to, amount);
	unlock_account(second);
unlock:
	unlock_account(first);
out:
	trace_mark_end(bank_transfer, cookie, "ret %d", err);
	return err;
}

MODULE_DESCRIPTION("Lab: find the hang");
MODULE_LICENSE("GPL");
