# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12
# by, where, value, steps and groups, with exact figures.
. "$TOP/tests/vm/core/lib.sh"

test_by_and_where_on_both_ends() {
	measure by=len,ret where '(id < 30 && ret != 1) || end_len == -40'
	fire pair n=20 value=512
	fire pair id=20 n=30 value=4096
	accounts core_op started=50 count=21 filtered=29
	expect stat 'group name=core_op key.len=512 key.ret=0' count=7
	expect stat 'group name=core_op key.len=512 key.ret=2' count=6
	expect stat 'group name=core_op key.len=4096 key.ret=0' count=3
	expect stat 'group name=core_op key.len=4096 key.ret=1' count=1
	expect stat 'group name=core_op key.len=4096 key.ret=2' count=4
	expect_records stat group 5
}

test_the_starter_is_what_counts() {
	local pid=$BASHPID

	measure by=pid,comm,cpu
	printf starter >/proc/$pid/comm
	fire start cpu=1
	fire start id=1 in=nmi
	fire event cpu=1
	printf other >/proc/$pid/comm
	(fire end n=2)
	expect stat "group name=core_op key.pid=$pid key.comm=\"starter\" key.cpu=1" count=1
	expect stat 'group name=core_op key.pid=0 key.comm="[nmi]" key.cpu=0' count=1
	expect stat "group name=core_event key.pid=$pid key.comm=\"starter\" key.cpu=1" count=1
}

test_cgroups() {
	local group=/sys/fs/cgroup/core_test

	mkdir $group
	measure by=cgroup
	(
		echo 0 >$group/cgroup.procs
		fire start n=3
		fire event
	)
	fire start id=3
	fire start id=4 in=hardirq
	fire end n=5
	expect stat 'group name=core_op key.cgroup="/core_test"' count=3
	expect stat 'group name=core_op key.cgroup="/"' count=1
	expect stat 'group name=core_op key.cgroup="[interrupt]"' count=1
	expect stat 'group name=core_event key.cgroup="/core_test"' count=1

	control disable '*'
	control enable core_op where 'cgroup == /core_test'
	(echo 0 >$group/cgroup.procs && fire pair n=2)
	fire pair
	accounts core_op started=3 count=2 filtered=1
	rmdir $group
}

test_text_is_the_text_of_that_moment() {
	measure by=name,result where 'name ~ "sd*"'
	printf 'sd"a\\\t\xff.' >/sys/module/core_fire/parameters/text
	fire start_text
	printf nvme >/sys/module/core_fire/parameters/text
	expect open 'open name=core_text' 'arg.name="sd\x22a\x5c\x09\xff."' 'arg.head="73 64"'
	assert_matches "$(figure arg.at)" '^"(00000000[0-9a-f]{8}|\(____ptrval____\))"$'
	fire end_text
	fire start_text
	fire end_text
	accounts core_text started=2 count=1 filtered=1
	expect stat 'group name=core_text key.name="sd\x22a\x5c\x09\xff." key.result="nvme"' count=1
}

test_value() {
	local value

	load -a marker core_fire
	control enable core_event value=value
	control enable core_op value=len by=ret
	for value in 0 1 255 256 257 268 $((1 << 32)) -3; do
		fire event value="$value"
	done
	fire pair n=6 value=100
	expect stat 'event name=core_event' count=8 value_count=8 value_sum=4294968330 value_min=-3 \
		value_max=4294967296 value_hist=-3:-3:1,0:0:1,1:1:1,248:255:1,256:271:3,4294967296:4563402751:1
	expect stat 'interval name=core_op' count=6 value_sum=600
	expect stat 'group name=core_op key.ret=2' count=2 value_sum=200 value_hist=100:103:2
}

test_groups_overflow_into_other() {
	measure by=id groups=4
	fire pair n=10
	fire pair n=10 cpu=1
	accounts core_op started=20 count=20
	expect_records stat group 5
	expect stat 'group name=core_op key.id=3' count=2
	expect stat 'group name=core_op other=1' count=12
}

# Of six intervals, two go a a b, two go b, and two pass no step.
walk_steps() {
	fire start n=6
	fire step_a n=2
	fire step_a n=2 cpu=1
	fire step_b n=4
	fire end n=6
}

# expect_steps FROM:TO:COUNT...: there are no others, and they add up to the whole.
expect_steps() {
	local step from to count sum=0

	expect_records stat step $#
	for step; do
		IFS=: read -r from to count <<<"$step"
		expect stat "step name=core_op from=$from to=$to" "count=$count"
		sum=$((sum + $(figure sum_ns)))
	done
	expect stat 'interval name=core_op' "sum_ns=$sum" lost_steps=0
}

test_steps_repeat_and_are_skipped() {
	measure steps
	walk_steps
	expect_steps start:a:2 a:a:2 a:b:2 start:b:2 b:end:4 start:end:2

	control disable '*'
	control enable core_op steps where 'id & 1'
	walk_steps
	expect_steps start:a:1 a:a:1 a:b:1 start:b:1 b:end:2 start:end:1

	control disable '*'
	control enable core_op steps groups=2
	walk_steps
	expect stat 'step name=core_op other=1' count=10
}

test_open_shows_who_what_and_where() {
	measure
	fire start id=9 value=-512 cpu=1
	sleep 0.1
	fire step_b id=9
	expect open 'open name=core_op' "pid=$BASHPID" "comm=\"$(</proc/$$/comm)\"" cpu=1 context=task \
		'module="core_fire"' "line=$(source_line 'trace_mark_start(core_op')" step=b arg.id=9 arg.len=-512
	assert_range "$(figure step_ns)" 99000000 "$(figure age_ns)"
}
