# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: debug
# Allocations fail in turn. make torture skips none, and has kmemleak look on.

# shellcheck disable=SC2034
TIME_LIMIT=400

setup() {
	[ -e /proc/self/fail-nth ] || skip "this kernel cannot inject faults"
	echo 1 >/sys/kernel/rcu_expedited
}

teardown() {
	echo 0 >/sys/kernel/rcu_expedited
}

test_attaching() {
	fail_each 1 stat groups control slow stacks trace tracefs perf
}

test_loading() {
	fail_each 61 marked core
}
