# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# runs-on: 6.12
# The stuck and the silent, with their stacks.
. "$TOP/tests/slow.sh"

# Defines, for jq, whether these functions follow one another in a stack.
CALLS='def calls(names): map(.function) | index(names) != null;'

test_the_dispatcher_hangs_and_its_last_message_and_stack_are_shown() {
	load dq_queue bad_every=0
	watch out dq_message --silent 1s
	dispatcher &
	sleep 1.5
	set_param dq_queue bad_every 1
	wait_until grep -q update_routes out
	stop_watching
	report=$(<out)
	# A busy host can stop the guest for a second, so there may be others, but none shorter.
	[[ ! $report =~ for\ [0-9.]+\ [num]s ]] || fail "reported too soon: $report"
	report=${report##*silent dq_message }
	assert_matches "$report" '^for [0-9.]+ s, pid [0-9]+ \(dispatcher\)
.* dq_message id=([0-9]+)
 +bytes: 300 bytes
.*kernel stack:.*futex_wait.*user stack:.*pthread_mutex_lock[^
]*
 +update_routes[^
]*
 +route_message[^
]*
 +dispatch\+'
	id=${BASH_REMATCH[1]}
	header="id=$id to=dispatcher body="
	for ((i = 0; i < 300; i++)); do
		byte=$(((id + i) % 256))
		((i >= ${#header})) || byte="'${header:i:1}"
		printf %02x "$byte"
	done >expected
	assert_equal "$(sed -nE 's/^ +0[0-9a-f]{3}  ([^|]*)\|.*/\1/p' <<<"$report" | tr -d ' \n')" \
		"$(<expected)"
	assert_lacks "$report" "pid $! "
	assert_lacks "$report" 'could not be followed'
}

switches() {
	grep ctxt_switches "/proc/$1/status"
}

is_blocked() {
	[[ $(<"/proc/$1/stack") == *slow_wait* && $(<"/proc/$1/stat") == *') D '* ]]
}

test_a_task_in_uninterruptible_sleep_is_reported_once_and_not_disturbed() {
	watch out slow_wait --stuck 100ms --over 100ms --json
	kill -STOP "$watcher"
	slow_task block &
	optimized=$!
	slow_task_O0 block &
	wait_until is_blocked "$optimized"
	wait_until is_blocked $!
	before=$(switches "$optimized" && switches $!)
	kill -CONT "$watcher"
	wait_until has_lines out 2
	sleep 0.3
	assert_equal "$(switches "$optimized" && switches $!)" "$before"
	work release
	wait "$optimized" $!
	stop_watching
	assert_all out "$CALLS"'map(.type) == ["stuck", "stuck", "slow", "slow"] and
		(.[:2] | map(.id) | sort) == (.[2:] | map(.id) | sort) and
		(.[:2] | all(.state == "D" and .duration_ns >= 1e8 and .args == {how: "block"} and
			(.steps | map([.name, .args])) == [["waiting", {tries: 1}]] and
			any(.kernel_stack[]; .function == "slow_wait" and .object == "slow_load") and
			(.user_stack | calls(["inner", "middle", "outer", "main"])) and
			.stack_note == null))'
}

test_tasks_that_spin_are_sampled() {
	watch out '[cs]*' --stuck 300ms --json
	slow_task loop 1 &
	wait_until has_lines out 1
	kill $!
	slow_task_O0 spin &
	wait_until has_lines out 2
	work release
	stop_watching
	assert_all out "$CALLS"'map(.name) == ["cmd_io", "slow_wait"] and
		all(.state == "R" and (.user_stack | calls(["inner", "middle", "outer", "main"]))) and
		(.[1].kernel_stack | calls(["slow_wait"]))'
}

test_a_report_says_why_it_has_no_stack() {
	watch out cmd_io --stuck 10ms --json
	kill -STOP "$watcher"
	fire 'irq 1'
	fire 'start 2' &
	wait $!
	fire 'start 3' &
	wait $!
	sleep 0.1
	slow_task impostor $!
	kill -CONT "$watcher"
	wait_until has_lines out 3
	stop_watching
	assert_all out 'all(.user_stack == null and .kernel_stack == null) and map(.stack_note) == [
		"no stacks: this was in an interrupt, which has no task",
		"no stacks: the task has exited",
		"no stacks: the task has exited, and another has its id"]'
}

test_each_silence_is_reported_once() {
	watch out cmd_note --silent 100ms --json
	"${FIRE[@]}" 'note 1 first'
	wait_until has_lines out 1
	"${FIRE[@]}" 'note 2 second'
	wait_until has_lines out 2
	# This firing, and all of its silence, fall between two checks.
	kill -STOP "$watcher"
	"${FIRE[@]}" 'note 3 unseen' 'note 4 last'
	sleep 0.2
	kill -CONT "$watcher"
	wait_until has_lines out 3
	sleep 0.3
	stop_watching
	assert_all out 'map(.args.text) == ["first", "second", "last"] and
		all(.type == "silent" and .duration_ns >= 1e8)'
}
