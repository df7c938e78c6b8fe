# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12 debug
# Where markers may stand: any context, any CPU, init and exit, any load order.
. "$TOP/tests/vm/core/lib.sh"

CONTEXTS=(task softirq hardirq nmi)

test_any_context_ends_what_any_started() {
	local from to id=0

	measure
	for from in "${CONTEXTS[@]}"; do
		for to in "${CONTEXTS[@]}"; do
			fire start in="$from" id=$((++id))
			fire start_key in="$from" id=$id cpu=1
			fire step_a in="$to" id=$id
			fire end in="$to" id=$id cpu=$((id % 2))
			fire end_key in="$to" id=$id cpu=$((id % 2))
		done
		fire event in="$from"
		fire start_text in="$from"
		fire end_text in="$from"
	done
	accounts core_op started=16 count=16
	accounts core_key started=16 count=16
	accounts core_text started=4 count=4
	expect stat 'event name=core_event' count=4 missed=0

	for from in "${CONTEXTS[@]:1}"; do
		fire start in="$from"
		expect open open pid=0 "comm=\"[$from]\"" "context=$from"
		fire cancel
	done
}

test_overlap_on_idle_cpus_and_migration() {
	measure by=id,len,from,to where 'id != 0 || cpu == 1'
	fire start in=hardirq cpu=0 id=1 value=10
	fire start in=hardirq cpu=1 id=2 value=20
	fire end in=hardirq cpu=0 id=1
	fire end in=hardirq cpu=1 id=2
	fire migrate cpu=1 value=0
	accounts core_op started=2 count=2
	expect stat 'group name=core_op key.id=1 key.len=10' count=1
	expect stat 'group name=core_op key.id=2 key.len=20' count=1
	expect stat 'group name=core_migrate key.from=1 key.to=0' count=1
	assert_range "$(figure min_ns)" 19000000
}

test_a_cpu_goes_offline_with_intervals_open() {
	measure
	fire start cpu=1 n=10
	echo 0 >/sys/devices/system/cpu/cpu1/online
	fire end n=6
	accounts core_op started=10 count=6 open=4
	control disable '*'
	control enable core_op
	echo 1 >/sys/devices/system/cpu/cpu1/online
	fire start cpu=1 n=4096
	accounts core_op started=4096 open=4096
}

test_in_the_fault_that_its_own_string_causes() {
	[ -d "$TRACEFS/events/exceptions/page_fault_kernel" ] || skip "page faults have no tracepoint here"
	load marker
	control enable core_refire
	load core_refire
	expect stat 'interval name=core_refire' open=0
	assert_range "$(figure count)" 2 "$(figure started)"
	assert_range "$(figure missed)" 1
}

test_init_exit_and_a_failing_init() {
	load marker
	control enable 'core_*'
	assert_fails 'No such device' modprobe core_init fail=1
	expect stat 'event name=core_hello' count=1
	accounts core_life started=1 unloaded=1
	expect_records markers 'site name=core_hello' 0
	load core_init
	unload core_init
	expect stat 'event name=core_hello' count=2
	expect stat 'event name=core_goodbye' count=1
	accounts core_life started=2 count=1 unloaded=1
}

test_marker_ko_comes_and_goes_under_a_module() {
	load core_fire
	fire pair
	load marker
	control enable 'core_*'
	fire start
	fire start_key
	accounts core_op started=1 open=1
	unload marker
	fire pair id=1
	fire plain
	fire inline

	# The new start takes the slot that the old cookie names.
	load marker
	control enable 'core_*'
	fire start id=1
	fire end
	fire end_key
	accounts core_op started=1 open=1 unmatched=1
	accounts core_key started=0 unmatched=1
}

test_a_module_comes_and_goes_under_marker_ko() {
	local cookie

	measure
	fire start_key id=7
	load core_init
	accounts core_key started=1 count=1
	fire start_text
	fire start
	cookie=$(get_param core_fire last_cookie)
	unload core_fire
	accounts core_text started=1 unloaded=1
	accounts core_life started=1 open=1
	expect stat 'leak name=core_op' 'module="core_fire"' count=1

	load core_fire
	fire start id=1
	fire set_cookie value="$cookie"
	fire end
	accounts core_op started=2 open=1 unloaded=1 unmatched=1
}

test_a_probe_left_behind_is_removed() {
	load -a core_stray core_fire
	fire event n=3
	assert_equal "$(get_param core_stray hits)" 3
	unload core_stray
	fire event
	expect_records markers probe 0
	assert_contains "$(dmesg)" 'core_stray left without unregistering its probe forgotten'
}
