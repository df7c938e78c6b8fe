# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12-rt
# What is lost is counted, and what is left over misleads nobody.
. "$TOP/tests/vm/core/lib.sh"

test_a_start_with_no_slot_to_reclaim_is_dropped() {
	load marker slots=16
	load core_stress
	control enable 'stress_*'
	set_param core_stress run crowd
	accounts stress_crowd8 started=4 count=4
	accounts stress_crowd9 started=4 dropped=4
}

has_fired_everywhere() {
	[[ $(get_param core_stress run) =~ events=[0-9]{4}.*locked=[0-9]{3}.*hardirq=[0-9]{3}.*nmi=[0-9]{3} ]]
}

test_each_event_is_recorded_or_dropped_while_a_reader_waits() {
	local instance=$TRACEFS/instances/waiting recorded lost

	load -a marker core_stress
	mkdir "$instance"
	echo 8 >"$instance/buffer_size_kb"
	echo 0 >"$instance/options/overwrite"
	exec 3<>$PROC/trace
	echo 'enable stress_event instance=waiting' >&3
	cat "$instance/trace_pipe" >records 3>&- &
	set_param core_stress run start
	wait_until has_fired_everywhere
	set_param core_stress run stop
	echo drained >"$instance/trace_marker" || wait_until eval "echo drained >$instance/trace_marker"
	wait_until grep -q drained records
	recorded=$(grep -c ' stress_event: ' records)
	[[ $(cat <&3) =~ refused=([0-9]+)\ missed=0\ count=([0-9]+) ]]
	lost=${BASH_REMATCH[1]}
	assert_equal "${BASH_REMATCH[2]}" $((recorded + lost))
	assert_range "$recorded" 1
	assert_contains "$(get_param core_stress run)" " events=$((recorded + lost)) "
}

# Once stopped, slow misses the end that would have discarded the step.
test_a_history_is_not_given_to_the_next_interval_in_its_slot() {
	measure steps
	exec 3<>$PROC/slow
	echo 'enable core_op stuck=0' >&3
	fire start id=1
	fire step_b id=1
	echo stop >&3
	fire end id=1
	fire start id=2
	cat <&3 >stuck
	assert_matches "$(<stuck)" 'stuck name=core_op .* arg.id=2 '
	assert_lacks "$(<stuck)" 'step name='
}
