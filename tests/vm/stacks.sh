# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# runs-on: 6.12

# shellcheck source=tests/stacks.sh
. "$TOP/tests/stacks.sh"

# shellcheck disable=SC2034
TIME_LIMIT=300

test_stacks_are_joined_and_named() {
	local user='stk_user;_start;*;main' kernel='*;vfs_write;*;stk_run ?stk_load?' nmis=0

	[ "$HOSTTYPE" != x86_64 ] || nmis=1
	# The command stops kmark, so every process has exited, and the module left, before it looks.
	unload stk_load
	expect 0 kmark stacks 'stk_*' --folded -- sh -ec '
		trap "kill -CONT $PPID" EXIT
		kill -STOP $PPID
		modprobe stk_load
		stk_user "hits 2" "pair 1" "pair -1" "keyed_io 0" "cookie_io 0" "leak 1"
		stk_user "hits 1" thread fork "interrupts 1" deep "$PROGRAMS"/stk_plugin_??? >places
		rmmod stk_load'
	assert_weight 3 "$user;outer;inner;fire;$kernel;stk_hits ?stk_load?;stk_hit"
	assert_weight 1 "$user;outer;inner;fire;$kernel;stk_pair ?stk_load?;stk_pair"
	assert_weight 2 "$user;outer;inner;fire;$kernel;stk_submit ?stk_load?;stk_*_io"
	assert_weight 1 "stk_user;*;in_thread;fire;*;stk_hit"
	assert_weight 1 "$user;in_child;fire;*;stk_hit"
	assert_weight 1 "$user;use_plugin;plugin_one;fire;*"
	assert_weight 1 "$user;use_plugin;plugin_two;fire;*"
	assert_equal "$(uniq places | wc -l)" 1
	# arm64 keeps the return address at the near end of a frame.
	assert_weight 1 'stk_user;?truncated?;@(|main;)deep;fire;*'
	assert_weight 1 '*;do_one_initcall;*init* ?stk_load?;stk_loading'
	assert_weight 1 '?hardirq?;@(asm_sysvec_irq_work|el1h_64_irq);*;stk_interrupt'
	assert_weight 1 '?softirq?;*softirq*;stk_interrupt'
	assert_weight $nmis '?nmi?;exc_nmi;*;stk_interrupt'
	assert_weight 0 '*stk_bystander*'
	assert_weight 0 '*marker*'
	assert_weight $((14 + nmis)) '*'
	assert_contains "$err" '2 intervals left out: cancelled or abandoned'
	assert_lacks "$err" lost
}

test_intervals_under_the_threshold_take_no_stack() {
	# Only a stall of seconds could carry a quick one over.
	expect 0 kmark stacks 'stk_*' --over 2s --json -- sh -ec '
		stk_user "quick 500" "leak 1"
		for job in pair keyed keyed_io cookie_io; do stk_user "$job 3000" & done
		wait'
	# Besides the two long ones that end at home: stk_keyed_io's start, and stk_keyed's first eight.
	assert_result '.summary | .count == 4 and .filtered == 1000 and .taken == 2 + 1 + 8 and
		.no_stack == 1 and .open == 1 and .lost == 0'
	assert_result '.stacks | all(.sum_ns >= 2e9 and .frames[0] == "stk_user") and
		all((.frames | index("inner") != null) == (.name != "stk_cookie_io"))'
	assert_contains "$err" '1 interval with [no stack]'
}

test_where() {
	expect 0 kmark stacks 'stk_*' --where 'left < 3 || ms == 1' --json -- \
		stk_user 'hits 10' 'pair 0' 'pair 1' 'pair 2'
	assert_result '.summary | .count == 4 and .taken == 4 and .filtered == 9'

	# The first stk_cookie_io shows that they end elsewhere.
	expect 0 kmark stacks 'stk_*' --where 'slept != 0 || duration_ns > 0 && !(ms >= 0)' --folded -- \
		stk_user 'pair 0' 'pair 1' 'cookie_io 1' 'cookie_io 1' 'cookie_io 1'
	assert_weight 1 '*;inner;*;stk_pair'
	assert_weight 1 'stk_user;?no stack?;stk_cookie_io'
	assert_weight 2 '*;inner;*;stk_submit ?stk_load?;stk_cookie_io'
}

test_helpers_describe_the_right_hit() {
	local n

	expect 0 kmark stacks 'stk_*' --folded -- sh -ec 'stk_runtime threads; stk_runtime family'
	for n in 1 2 3; do
		assert_weight $((n * 10)) "stk_runtime;a$n;*;work;*"
		assert_weight 10 "stk_runtime;b$n;*;work;*"
	done
	assert_weight 1 'stk_runtime;forked;*'
	assert_weight 1 'stk_runtime;napping;*'
	assert_weight 1 'stk_runtime;waiting;*;stk_keyed_io'
	# These would have died of a signal: two children, and the program that it goes on to run.
	assert_weight 2 'stk_runtime;_start;*;run_child;*'
	assert_weight 1 'stk_user;_start;*'
	assert_contains "$err" '3 stacks not described'
}
