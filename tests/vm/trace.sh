# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# kmark trace and kmark record, and other tracers on our events.

FIRE=/sys/module/ev_fire/parameters

setup() {
	load marker
	load ev_fire
}

# firing COUNT PARAMETER...: prints a shell command.
firing() {
	local parameter

	for parameter in "${@:2}"; do
		echo "echo $1 >$FIRE/$parameter"
	done
}

# holds FILE CONDITION: on the array of all its objects.
holds() {
	jq -se "$2" "$1" >/dev/null || fail "$2 is false of: $(head -20 "$1")"
}

assert_no_instances() {
	assert_equal "$(ls "$TRACEFS/instances")" ''
}

test_trace_shows_an_init_that_fails() {
	local status=0

	unload ev_fire
	kmark trace 'ev_*' --where 'size != 2' -- sh -c 'modprobe ev_new; modprobe ev_old fail=1' >out || status=$?
	assert_equal $status 1
	assert_equal "$(sed -E 's/.* modprobe-[0-9]+ +//; s/ [0-9.]+ .?s:/ TIME:/' out)" \
		$'ev_edited: why edited size 1099511627776\nev_edited: size 1\nev_init TIME: size 1 -> fail 1'
	assert_no_instances
}

test_trace_json_is_exact_and_in_order() {
	kmark trace 'ev_*' --json --steps -o out -- sh -c "taskset 1 sh -c '$(firing 300 hits)' &
		taskset 2 sh -c '$(firing 300 hits)'; wait; $(firing 1 pairs nasty pointer numbers)
		$(firing 2 cancels)" 2>err
	holds out 'def named($n): map(select(.name == $n));
		(named("ev_hit") | length == 600 and (map(.args.twice) | add) == 179400 and
			(map(.cpu) | unique) == [0, 1]) and
		(.[:-1] | map(.time_ns) | . == sort) and
		named("ev_pair")[0].args == {n: 0, len: 512, ret: 0, end_len: 7} and
		named("ev_pair")[0].interval_id == named("ev_pair_half")[0].interval_id and
		named("ev_nasty")[0].args.text == "\"q\"\n<b>\u001b[2J\\xff" and
		(last | .lost == 0 and (.markers | named("ev_pair")[0] |
			.started == 3 and .count == 1 and .cancelled == 2 and .open == 0))'
	assert_contains "$(<err)" 'ev_pair: 2 abandoned: cancelled'
	assert_contains "$(<err)" 'ev_object: 1 unmatched'
}

test_trace_text_is_one_safe_line_with_hashed_pointers() {
	local hashed

	kmark trace 'ev_*' -- sh -c "$(firing 1 nasty pointer numbers)" >out
	hashed=$(get_param ev_fire hashed)
	assert_matches "$(<out)" "at (0x)?0*${hashed#"${hashed%%[!0]*}"} real ffff"
	assert_contains "$(<out)" 'ev_nasty: text "q"\x0a<b>\x1b[2J\xff'
	assert_contains "$(<out)" 'ev_signed: a -1 b -9223372036854775808 c -300 d -4 e -5'
	assert_contains "$(<out)" 'ev_unsigned: a 255 b 18446744073709551615 c=0x00ab d 010 e CD f z 100% "g" 6'
}

test_where_means_the_starter() {
	kmark trace 'ev_*' --where 'comm == "[hardirq]" && pid == 0' -- sh -c "$(firing 2 irq pairs hits)" >out
	assert_equal "$(grep -c ' ev_irq ' out) $(wc -l <out)" '2 2'
}

test_mistakes_leave_nothing_behind() {
	echo precious >trace.dat
	assert_fails "has a field 'lne'; there are: n len" kmark trace ev_pair --where 'lne > 1' -- true
	assert_fails "no event 'sched:nonesuch'" kmark record ev_pair -e sched:nonesuch -- true
	assert_fails "ev_pair" kmark record ev_piar -- true
	assert_fails 'ask for less' kmark record ev_pair --buffer-kb 99999999999 -- true
	assert_fails 'regular file' kmark record ev_pair -o - -- true
	assert_equal "$(cat trace.dat*)" precious
	assert_no_instances
}

test_instance_of_a_killed_command_goes_at_the_next_run() {
	local killed living

	kmark trace ev_pair >out &
	living=$!
	kmark trace ev_hit &
	killed=$!
	wait_until grep -qs ev_pair "$TRACEFS/instances/kmark-$living/set_event"
	wait_until grep -qs ev_hit "$TRACEFS/instances/kmark-$killed/set_event"
	kill -KILL $killed
	wait $killed || :
	assert_lacks "$(</proc/marker/markers)" 'probe name=ev_hit'
	# And a reader that leaves ends the command.
	kmark trace ev_hit -- sh -c "while :; do $(firing 9 hits); sleep 0.1; done" | head -1 >first
	assert_contains "$(<first)" 'ev_hit: n 0 twice 0'
	assert_equal "$(ls "$TRACEFS/instances")" "kmark-$living"
	set_param ev_fire pairs 1
	wait_until grep -q 'ev_pair' out
	kill $living
	wait $living
	assert_no_instances
}

test_where_holds_to_the_end_for_markers_that_e_names_too() {
	local firing

	sh -c "while :; do $(firing 50 hits); $(firing 50 pairs); done" &
	firing=$!
	kmark trace 'ev_*' --where 'n > 99' -e marker:ev_hit,marker:ev_pair --duration 200ms >out
	kill $firing
	assert_equal "$(head -3 out)" ''
}

test_record_counts_each_name_and_keeps_the_formats_that_it_needs() {
	kmark record 'ev_*' --json -- sh -c "$(firing 3 hits)" >totals
	assert_equal "$(jq -c '[.markers[] | select(.count > 0) | [.name, .count]]' totals)" '[["ev_hit",3]]'
	assert_equal "$(trace-cmd dump --events | grep -a '^name: ev_')" 'name: ev_hit'
}

test_record_has_new_formats_and_other_events() {
	kmark record 'ev_*' -e sched:sched_process_exec -- sh -c "modprobe ev_old; rmmod ev_old; modprobe ev_new
		$(firing 1000 pairs); $(firing 1 copies cancels)"
	assert_equal "$(echo trace.dat* /tmp/kmark-*)" 'trace.dat /tmp/kmark-*'
	assert_no_instances
	unload ev_fire ev_new marker
	trace-cmd report -N >out
	assert_equal "$(grep -c ' ev_pair: .* -> ret -\?[0-9]* len 7$' out)" 1000
	assert_matches "$(<out)" 'ev_edited__2: +why edited size 1099511627776'
	assert_matches "$(<out)" 'modprobe-[0-9]+ [^:]*: ev_edited: +size 2'
	assert_matches "$(<out)" 'sched_process_exec: +filename=[a-z/]*rmmod'
	assert_contains "$(<out)" 'text original ip 10.1.2.3 cpus 0-3,7 raw 0a 01 02 03 part orig'
	assert_contains "$(<out)" 'kmark: ev_pair: 1 abandoned: cancelled'
	kmark report --json >json
	holds json 'map(select(.name == "ev_pair").args.n) == [range(1000)]'
}

test_lost_events_are_counted() {
	local command

	for command in trace record; do
		kmark $command ev_hit --buffer-kb 8 --json -o $command.out -- \
			sh -c "kill -STOP \$PPID; $(firing 5000 hits); kill -CONT \$PPID" >>totals 2>err
		assert_contains "$(<err)" 'events were lost'
	done
	tail -1 trace.out >>totals
	holds totals 'length == 2 and all(.lost > 0 and .lost + .events == 5000)'
	assert_contains "$(<trace.out)" '"type":"lost"'
	assert_contains "$(kmark report record.out 2>&1)" 'events were lost'
}

test_trace_cmd() {
	trace-cmd record -B other -e marker:ev_pair -f 'n < 50' -o out.dat sh -c "$(firing 100 pairs)" >/dev/null
	trace-cmd report -N -R out.dat >out
	assert_equal "$(grep -c ' ev_pair: ' out)" 50
	assert_matches "$(<out)" 'start_comm=sh .* n=49 len=(512|0x200) ret=-49 end_len=7'
}

test_perf() {
	needs_program perf
	perf stat -x, -e marker:ev_hit,marker:ev_pair -o counts sh -c "$(firing 123 hits); $(firing 45 pairs)"
	assert_matches "$(<counts)" $'\n123,,marker:ev_hit,.*\n45,,marker:ev_pair,'

	perf record -q -g -B -N --no-bpf-event -e marker:ev_copy,marker_point:ev_pair_start -- \
		sh -c "$(firing 3 pairs copies)"
	perf script -F event,trace,ip,sym >out
	assert_equal "$(grep -c 'text original ip 10.1.2.3 cpus 0-3,7 raw 0a 01 02 03 part orig' out)" 3
	assert_contains "$(<out)" 'n 2 len 512'
	assert_equal "$(grep -c ' param_attr_store' out)" 6
}

test_bpftrace() {
	needs_bpftrace
	echo "$(firing 10 pairs clashes); $(firing 1 copies); rmmod marker 2>refusal" >script
	bpftrace -c '/bin/sh script' -e '
		tracepoint:marker:ev_pair /args->duration_ns > 0/ {
			@pairs[args->len, args->end_len] = count(); @n = sum(args->n);
		}
		tracepoint:marker:ev_clash { @clash = sum(args->for_2); }
		tracepoint:marker:ev_copy { @ip[str(args->ip)] = count(); }' >out
	assert_equal "$(grep '^@' out | sort | paste -sd' ')" '@clash: 30 @ip[10.1.2.3]: 1 @n: 45 @pairs[512, 7]: 10'
	assert_contains "$(<refusal)" 'in use'
}
