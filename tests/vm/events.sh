# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: debug
# Markers as trace events, through tracefs alone.

EVENTS=$TRACEFS/events/marker

setup() {
	load marker
	load ev_fire
}

# fire COUNT PARAMETER...
fire() {
	local parameter

	for parameter in "${@:2}"; do
		set_param ev_fire "$parameter" "$1"
	done
}

# records [INSTANCE]: each as "EVENT: TEXT", less the figures that vary.
records() {
	LC_ALL=C sed -E '/^#/d; s/^[^:]*: //; s/(_ns|_id|_pid|_cpu)=\w+/\1/g' "$TRACEFS/${1:+instances/$1/}trace"
}

# fields EVENT: "TYPE NAME" for each but the common ones.
fields() {
	sed -nE '9,$s/^\tfield:([^;]*);.*/\1/p' "$TRACEFS/events/$1/format" | paste -sd,
}

test_fields_are_typed_and_distinct() {
	local head='u64 duration_ns,u64 interval_id,u64 start_clock,pid_t start_pid,char start_comm[16],u16 start_cpu,u8 start_context,u8 keyed'

	assert_equal "$(fields marker/ev_signed)" 's8 a,s64 b,s16 c,s32 d,s64 e'
	assert_equal "$(fields marker/ev_pair)" "$head,s32 n,u64 len,s32 ret,u32 end_len"
	assert_equal "$(fields marker/ev_long)" '__data_loc char[] text,__data_loc u8[] raw,u8 raw_truncated'
	assert_equal "$(fields marker/ev_clash)" \
		"$head,s32 keyed_2,s32 common_pid_2,s32 for_2,s32 x,s32 end_x_2,s32 end_x,s32 duration_ns_2"
	assert_equal "$(fields marker_point/ev_pair_half)" 'u64 interval_id,u64 step_ns,s32 left'
	assert_contains "$(</proc/marker/events)" 'event name=enable kind=event system=marker event=enable__2 '
}

test_values_outlive_their_memory_and_module() {
	local timed long invalid=$'\xff'

	timed="duration_ns interval_id start_pid start_comm=$(</proc/$BASHPID/comm) start_cpu"
	echo 1 >"$EVENTS/enable"
	fire 1 numbers pairs clashes irq copies nasty
	unload ev_fire
	printf -v long 'x%.0s' {1..252}
	assert_equal "$(records | sed -E 's/( 78){100,}/ 78s/')" "ev_signed: a -1 b -9223372036854775808 c -300 d -4 e -5
ev_unsigned: a 255 b 18446744073709551615 c=0x00ab d 010 e CD f z 100% \"g\" 6
ev_bare: $(:)
ev_pair: $timed: n 0 len 512 -> ret 0 len 7
ev_clash: $timed: keyed 1 common_pid 2 for 3 x 4 -> x 5 end_x 6 duration_ns 7
enable__2: n 8
ev_irq: duration_ns interval_id start_pid start_comm=[hardirq] start_cpu
ev_copy: text original ip 10.1.2.3 cpus 0-3,7 raw 0a 01 02 03 part orig
ev_bad: null (null) wild (efault) ip (efault) raw ...
ev_open: $timed: path original -> path xxx
ev_long: text $long... raw 78s...
ev_nasty: text \"q\"\\x0a<b>\\x1b[2J$invalid"
}

test_pointers_are_hashed_but_pair_by_value() {
	echo 1 >"$EVENTS/ev_object/enable"
	fire 1 pointer
	assert_matches "$(records)" "^ev_object: [^:]*: at $(get_param ev_fire hashed) real ffff[0-9a-f]{12}$"
}

test_points_share_their_interval_id() {
	local ids

	echo 'marker:ev_pair marker_point:ev_pair_start marker_point:ev_pair_half' >"$TRACEFS/set_event"
	fire 2 pairs
	mapfile -t ids < <(grep -o 'interval_id=\w*' "$TRACEFS/trace" | uniq -c)
	assert_matches "${ids[*]}" '^ +3 interval_id=\w+ +3 interval_id=\w+$'
	assert_contains "$(records)" $'ev_pair_start: interval_id: n 1 len 512\nev_pair_half: interval_id step_ns: left 256'
}

test_instances_filter_separately() {
	local a=$TRACEFS/instances/a/events/marker b=$TRACEFS/instances/b/events/marker

	mkdir "$TRACEFS"/instances/{a,b}
	echo 'n >= 3' >"$a/ev_hit/filter"
	echo 'ret == -1 && duration_ns > 0' >"$b/ev_pair/filter"
	echo 'text ~ "orig*"' >"$b/ev_copy/filter"
	echo 'text == "other"' >"$a/ev_copy/filter"
	echo ev_hit ev_copy >"$TRACEFS/instances/a/set_event"
	echo ev_hit ev_copy ev_pair >"$TRACEFS/instances/b/set_event"
	fire 4 hits pairs
	fire 1 copies
	assert_equal "$(records a)" 'ev_hit: n 3 twice 6'
	rmdir "$TRACEFS/instances/a"
	fire 1 hits
	assert_equal "$(records b | cut -d: -f1 | paste -sd' ')" 'ev_hit ev_hit ev_hit ev_hit ev_pair ev_copy ev_hit'
}

test_triggers() {
	local a=$TRACEFS/instances/a/events/marker

	mkdir "$TRACEFS/instances/a"
	echo 'hist:keys=start_comm,end_len:vals=len' >"$a/ev_pair/trigger"
	echo 'enable_event:marker:ev_bare if n == 2' >"$a/ev_hit/trigger"
	fire 5 pairs
	assert_matches "$(<"$a/ev_pair/hist")" 'end_len: +7 \} hitcount: +5 +len: +2560'
	fire 2 hits numbers
	assert_equal "$(records a)" ''
	fire 3 hits
	fire 1 numbers
	assert_equal "$(records a)" 'ev_bare: '
	assert_fails 'in use' rmmod marker
}

test_enabling_arms_and_pins() {
	assert_lacks "$(</proc/marker/markers)" 'probe name='
	echo 1 >"$EVENTS/ev_hit/enable"
	assert_contains "$(</proc/marker/markers)" 'probe name=ev_hit probe="ftrace"'
	assert_fails 'in use' rmmod marker
	echo 0 >"$EVENTS/ev_hit/enable"
	assert_lacks "$(</proc/marker/markers)" 'probe name='
	unload marker
	[ ! -e "$EVENTS" ] || fail "the events are still there"

	load marker
	echo 1 >"$EVENTS/ev_hit/enable"
	fire 1 hits
	assert_equal "$(records)" 'ev_hit: n 0 twice 0'
}

test_each_format_keeps_its_event() {
	local module

	for module in ev_old ev_new ev_old ev_new ev_old; do
		load $module
		unload $module
		[ ! -e "$EVENTS/ev_edited__2" ] || echo ev_edited ev_edited__2 >>"$TRACEFS/set_event"
	done
	assert_equal "$(records | paste -sd,)" \
		'ev_edited: size 1,ev_edited: size 2,ev_edited__2: why edited size 1099511627776,ev_edited: size 1,ev_edited: size 2'
	assert_equal "$(grep -c 'name=ev_edited .* loaded=0' /proc/marker/events)" 2
}

test_session_refuses_clearly() {
	local line message

	mkdir "$TRACEFS/instances/a"
	exec 5<>/proc/marker/trace
	echo 'enable ev_hit instance=a' >&5
	while IFS='|' read -r line message; do
		exec 6<>/proc/marker/trace
		! echo "enable ev_* $line" >&6 2>/dev/null || fail "'$line' was accepted"
		assert_contains "$(cat <&6)" "$message"
	done <<-END
		steps|expected instance=NAME
		instance=typo|tracefs has no instance 'typo'
		instance=a|already has a session
		instance=a by=n|expected one instance=
	END
	assert_fails 'busy' rmdir "$TRACEFS/instances/a"
	[ ! -e "$TRACEFS/instances/typo" ] || fail "a misspelt instance was made"
	exec 5>&- 6>&-
	assert_equal "$(<"$TRACEFS/instances/a/set_event")" ''
}

test_a_session_shares_its_instance() {
	local a=$TRACEFS/instances/a/events/marker

	mkdir "$TRACEFS/instances/a"
	# One of each before the session, and one during it.
	echo 1 >"$a/ev_pair/enable"
	echo hist:keys=n >"$a/ev_hit/trigger"
	exec 5<>/proc/marker/trace
	echo 'enable ev_* instance=a' >&5
	echo 1 >"$a/ev_copy/enable"
	echo hist:keys=common_pid >"$a/ev_bare/trigger"
	fire 1 hits pairs copies numbers
	assert_equal "$(records a | grep -oE '^ev_(hit|pair|copy|bare):' | sort | paste -sd' ')" \
		'ev_bare: ev_copy: ev_hit: ev_pair:'

	exec 5>&-
	: >"$TRACEFS/instances/a/trace"
	fire 1 hits pairs copies numbers
	assert_equal "$(records a | cut -d: -f1 | sort | paste -sd' ')" 'ev_copy ev_pair'
	assert_equal "$(cat "$a"/ev_{hit,bare}/hist | grep -c 'Hits: 2$')" 2
}

test_a_trigger_on_the_event_that_a_session_enabled_outlasts_it() {
	local hit=$TRACEFS/instances/a/events/marker/ev_hit

	mkdir "$TRACEFS/instances/a"
	for _ in 1 2; do
		exec 5<>/proc/marker/trace
		echo 'enable ev_hit instance=a' >&5
		grep -q ^hist "$hit/trigger" || echo hist:keys=n >"$hit/trigger"
		fire 1 hits
		exec 5>&-
		fire 1 hits
	done
	assert_equal "$(records a | wc -l)" 2
	assert_contains "$(<"$hit/hist")" 'Hits: 4'
}

test_comings_and_goings_under_fire() {
	local firing loading

	while :; do fire 50 hits pairs copies; done &
	firing=$!
	for _ in {1..4}; do load ev_old && unload ev_old; done &
	loading=$!
	for _ in {1..4}; do
		mkdir "$TRACEFS/instances/a"
		echo ev_pair ev_pair_half >"$TRACEFS/instances/a/set_event"
		exec 5<>/proc/marker/trace
		echo 'enable ev_* instance=a steps where n < 40' >&5
		wait_until grep -qm1 'ev_pair: .* n 39 len 512 -> ret -39 len 7$' "$TRACEFS/instances/a/trace_pipe"
		exec 5>&-
		rmdir "$TRACEFS/instances/a"
	done
	wait $loading
	kill $firing
	assert_lacks "$(</proc/marker/markers)" 'probe name='
}
