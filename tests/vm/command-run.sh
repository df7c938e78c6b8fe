# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# How a measuring command begins and ends.
. "$TOP/tests/command.sh"

test_commands_side_by_side_do_not_disturb_each_other() {
	local first

	kmark stat cmd_read --json -o first &
	first=$!
	wait_until has_probes cmd_read 1
	fire 'read 3 1 0 5'
	kmark stat cmd_read --where 'fd == 4' --json -o second -- "${FIRE[@]}" 'read '{3,4}' 1 0 7'
	kmark enable cmd_read
	kmark disable '*'
	fire 'read 3 1 0 1'
	kill -TERM "$first"
	wait "$first"
	assert_json first cmd_read '.count == 20 and .filtered == 0'
	assert_json second cmd_read '.count == 7 and .filtered == 7'
}

test_a_killed_command_leaves_nothing_attached() {
	kmark stat 'cmd_*' -- sh -c 'echo $$ >child; exec sleep 1000' &
	wait_until test -s child
	has_probes cmd_read 1
	kill -KILL $!
	wait $! || true
	kill -0 "$(<child)"
	assert_lacks "$(</proc/marker/markers)" 'probe '
	unload marker
}

test_the_child_inherits_nothing_and_its_status_is_passed_on() {
	local look='echo /proc/$$/fd/*; grep SigBlk /proc/self/status; printf "note 1 a" >$RUN; exit 7'

	expect 7 sh -c "$look"
	sed -E 's,/proc/[0-9]+,,g' stdout >alone
	expect 7 kmark stat cmd_note --interval 10ms -o out -- sh -c "$look"
	assert_equal "$(sed -E 's,/proc/[0-9]+,,g' stdout)" "$(<alone)"
	expect 137 kmark stat cmd_note -- sh -c 'kill -KILL $$'
}

test_duration_ends_the_measuring_and_the_child() {
	kmark stat cmd_read --duration 300 ms --json -- sleep 1000 >out
	assert_json out cmd_read '.elapsed_ns >= 300000000'
}

test_bad_input_leaves_the_output_file_alone() {
	echo precious >out
	expect 2 kmark stat cmd_read -o out --by lne
	expect 2 kmark stat cmd_read -o out --duration soon
	expect 1 kmark stat cmd_raed -o out --json --interval 10ms --duration 50ms
	expect 1 kmark list cmd_raed -o out
	expect 1 kmark open -o out
	explains 127 "cannot run 'no-such-program'" kmark stat cmd_read -o out -- no-such-program
	assert_equal "$(<out)" precious
	explains 1 'cannot write to no/folder' kmark stat cmd_read -o no/folder -- touch ran
	[ ! -e ran ]
	assert_fails 'No space left' kmark stat cmd_note -o /dev/full -- "${FIRE[@]}" 'note 1 a'
}

test_prometheus_files_are_replaced_whole_with_totals() {
	kmark stat cmd_note --format prometheus --interval 100ms -o out.prom &
	wait_until test -e out.prom
	ln out.prom earlier
	fire 'note 1 a' 'note 1 a'
	wait_until grep -q '^kmark_events_total.* 2$' out.prom
	kill $!
	wait $!
	assert_matches "$(<earlier)" $'kmark_events_total[^\n]* 0\n'
	assert_matches "$(<out.prom)" $'kmark_events_total[^\n]* 2\n'
	assert_equal "$(echo out.*) $(stat -c %a out.prom)" 'out.prom 644'
}
