# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12
# What a user without privilege gets, even where perf and dmesg are open to all.
. "$TOP/tests/vm/core/lib.sh"

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

setup() {
	PARANOID=$(</proc/sys/kernel/perf_event_paranoid) RESTRICT=$(</proc/sys/kernel/dmesg_restrict)
	echo -1 >/proc/sys/kernel/perf_event_paranoid
	echo 0 >/proc/sys/kernel/dmesg_restrict
	cp "$(command -v count_event)" /tmp
}

teardown() {
	echo "$PARANOID" >/proc/sys/kernel/perf_event_paranoid
	echo "$RESTRICT" >/proc/sys/kernel/dmesg_restrict
}

test_nobody_opens_no_file() {
	local files

	load -a marker core_init
	files=("$PROC"/* "$TRACEFS"/{trace,trace_pipe,set_event} "$TRACEFS"/events/marker/core_life/*)
	# shellcheck disable=SC2016
	assert_equal "$(as_nobody bash -c 'for file; do : <"$file"; : >>"$file"; done' - "${files[@]}" 2>&1 |
		grep -c 'Permission denied')" $((2 * ${#files[@]}))
	assert_equal "$(find /sys/module/marker -type f -perm /022)" ''
	expect_records markers probe 0
}

# Ids are easy to guess. A counter would arm the marker, and could ask for signals.
test_nobody_attaches_through_perf() {
	local event

	load -a marker core_init
	as_nobody /tmp/count_event "$(<"$TRACEFS/events/sched/sched_switch/id")"
	for event in marker/core_hello marker/core_life marker_point/core_life_start; do
		assert_fails 'Permission denied' as_nobody /tmp/count_event "$(<"$TRACEFS/events/$event/id")"
		/tmp/count_event "$(<"$TRACEFS/events/$event/id")"
	done
}

test_nobody_signals_or_stops_a_measurement() {
	load -a marker core_fire
	kmark stat 'core_*' >/dev/null &
	wait_until grep -q '^probe' $PROC/markers
	assert_fails 'not permitted' as_nobody bash -c "kill -INT $!"
	assert_fails 'not permitted' as_nobody rmmod core_fire
	expect markers 'probe name=core_op'
}

test_nobody_sees_no_kernel_address() {
	local address='\b(0x)?ffff[0-9a-f]{12}\b'

	# Below 2, the kernel itself gives its symbols' addresses to all.
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	dmesg -C
	measure steps
	fire start_text
	load core_stray
	unload core_stray
	! echo 'enable core_* by=nothing' 2>/dev/null >$PROC/control || fail "an unknown field was taken"
	grep -qE "$address" /sys/module/marker/sections/.text
	{
		as_nobody dmesg
		as_nobody grep -ars '' /sys/module/{marker,core_fire} $PROC "$TRACEFS" /proc/modules || true
		as_nobody grep -E '\[(marker|core_fire)\]' /proc/kallsyms
	} | tr -d '\0' >seen
	assert_contains "$(<seen)" 'left without unregistering'
	assert_contains "$(<seen)" /sys/module/marker/parameters/slots
	assert_equal "$(grep -aE "$address" seen | head -n 5)" ''
}
