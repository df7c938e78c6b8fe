# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12
# What becomes of every start.
. "$TOP/tests/vm/core/lib.sh"

CLOCKSOURCE=/sys/devices/system/clocksource/clocksource0/current_clocksource
COUNTER=$(<$CLOCKSOURCE)

teardown() {
	echo "$COUNTER" >$CLOCKSOURCE
}

test_recursion_and_inline_functions() {
	local depth

	measure by=depth,n
	fire recurse value=3
	fire inline n=2
	accounts core_recurse started=3 count=3
	for depth in 1 2 3; do
		expect stat "group name=core_recurse key.depth=$depth" count=1
		# The delay loop and the clock are calibrated apart.
		assert_range "$(figure min_ns)" $((depth * 9900000))
		expect stat "group name=core_inline key.n=$depth" count=2
	done
	expect_records markers 'site name=core_inline' 2
}

test_the_plain_pair_and_its_near_misses() {
	local parameter

	measure by=arg0,arg1,ret
	fire plain id=3 value=512
	fire near_miss
	accounts core_plain started=1 count=1
	expect stat 'group name=core_plain key.arg0=3 key.arg1=512 key.ret=-5' count=1
	for parameter in size int_cookie idle_cookie; do
		assert_equal "$(get_param core_fire $parameter)" 42
	done
	expect stat 'event name=core_size_start' count=1
	expect_records markers problem 4
	expect markers 'problem name="core_size_start"' "line=$(source_line core_size_start)" 'lacks the word'
	expect markers 'problem name="core_int_start"' 'is not a long *;'
	expect markers 'problem name="core_int_end"' 'is not a long;'
	expect markers 'problem name="core_idle_begin"' 'must end in _start'
}

test_attach_and_detach_between_start_and_end() {
	load -a marker core_fire
	fire start
	control enable core_op
	fire start id=1
	fire end
	accounts core_op started=1 open=1 unmatched=1

	# The table keeps what the first probe saw, and the second must not count it.
	control enable 'core_o[p]'
	fire start id=2
	control disable core_op
	accounts core_op started=1 open=1 unseen=1
	fire end id=1 n=2
	accounts core_op started=1 count=1 unmatched=1

	fire start
	control disable '*'
	expect_records open open 0
	control enable core_op
	fire end
	accounts core_op started=0 unmatched=1
}

test_a_key_started_twice_and_ended_twice() {
	local before elapsed_ns

	measure
	before=${EPOCHREALTIME/./}
	fire restart_key value=1000
	elapsed_ns=$(((${EPOCHREALTIME/./} - before) * 1000))
	accounts core_key started=2 count=1 restarted=1
	assert_range "$(figure sum_ns)" 4900000 $((elapsed_ns - 990000000))
	expect stat 'leak name=core_key' "line=$(source_line trace_mark_start_key)" count=1
	fire end_key
	fire start
	fire cancel
	fire end
	accounts core_key started=2 count=1 restarted=1 unmatched=1
	accounts core_op started=1 cancelled=1 unmatched=1
}

# The bytes that marker.ko has from vmalloc().
table_bytes() {
	awk '/\[marker\]/ { sum += $2 } END { print sum + 0 }' /proc/vmallocinfo
}

test_4096_open_on_each_cpu_within_1_mib() {
	load -a marker core_fire
	assert_equal "$(table_bytes)" 0
	control enable 'core_*'
	assert_range "$(table_bytes)" 1 $((2 << 20))
	fire start n=4096
	fire start_key n=4096 cpu=1
	accounts core_op started=4096 open=4096
	fire end n=4096 cpu=1
	fire start_key n=4096 id=4096
	accounts core_key started=8192 open=8192
	fire end_key n=8192
	accounts core_op started=4096 count=4096
	accounts core_key started=8192 count=8192
}

test_the_slots_parameter() {
	assert_fails 'Invalid argument' modprobe marker slots=15
	assert_fails 'Invalid argument' modprobe marker slots=131073
	assert_contains "$(dmesg)" 'slots must be a number from 16 to 131072'
	load marker slots=100
	load core_fire
	control enable core_op
	fire start n=101
	accounts core_op started=101 open=100 reclaimed=1
	fire end n=101
	accounts core_op started=101 count=100 reclaimed=1 unmatched=1
}

test_a_leak_evicts_only_itself() {
	measure
	fire start id=5
	fire start_key n=50
	fire leak n=40000 value=2
	fire pair id=10 n=1000
	# One slot is free, the one that the pairs used.
	accounts core_leak started=40000 count=20000 open=4044 reclaimed=15956
	expect stat 'leak name=core_leak' 'file="tests/modules/core_fire.c"' \
		"line=$(source_line 'trace_mark_start(core_leak')" count=15956
	fire end id=5
	fire end_key n=50
	accounts core_op started=1001 count=1001
	accounts core_key started=50 count=50
}

test_the_clocksource_changes() {
	local clock changes=0

	grep -qw hpet "${CLOCKSOURCE/current/available}" || skip "this machine has only one clocksource"
	measure
	for clock in hpet tsc; do
		fire start
		echo $clock >$CLOCKSOURCE
		assert_equal "$(<$CLOCKSOURCE)" $clock
		expect open open
		assert_lacks "${RECORDS[0]}" age_ns
		fire end
		fire recurse value=1
		accounts core_op started=$((++changes)) clock=$changes
		accounts core_recurse started=$changes count=$changes
		assert_range "$(figure min_ns)" 9900000
	done
}

test_an_interval_across_a_suspend() {
	measure
	echo 0 >/sys/devices/system/cpu/cpu1/online
	fire start
	fire suspend value=2000
	fire end
	fire pair
	accounts core_op started=2 count=1 clock=1
}

test_durations_agree_with_the_wall_clock() {
	local times=()

	measure
	times+=("${EPOCHREALTIME/./}")
	fire start
	times+=("${EPOCHREALTIME/./}")
	sleep 0.3
	times+=("${EPOCHREALTIME/./}")
	fire end
	times+=("${EPOCHREALTIME/./}")
	accounts core_op started=1 count=1
	assert_range "$(figure sum_ns)" $(((times[2] - times[1]) * 999)) $(((times[3] - times[0]) * 1001))
}
