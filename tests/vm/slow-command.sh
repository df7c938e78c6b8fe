# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# kmark slow under bad input, overload, and things that hang.
. "$TOP/tests/slow.sh"

has_no_fork() {
	! pgrep -x -P "$1" kmark >/dev/null
}

test_exec_gets_hostile_text_as_text() {
	local text=$'$(touch a)`touch b`\';touch c;"\ntouch d #<i>\e[31m\xff'

	KMARK_ARG_stale=1 kmark slow slow_text --over 0s -o out --exec 'cat >input; echo noise
		printf %s "$KMARK_ARG_text" >text
		echo "$KMARK_TYPE $KMARK_NAME $KMARK_COMM $KMARK_ARG_stale" >fields' \
		-- "${WORK[@]}" "text $text" >stdout
	wait_until test -s fields
	assert_equal "$(echo *)" 'fields input out stdout text'
	assert_equal "$(<text)" "$text"
	assert_equal "$(<fields)" 'slow slow_text sh '
	assert_equal "$(<input)$(<stdout)" "$(<out)"
	assert_contains "$(<out)" '"\x0atouch d #<i>\x1b[31m\xff"'
}

test_commands_of_exec_that_hang_stop_nothing() {
	watch out cmd_io --stuck 10ms --json --exec 'exec sleep 1000'
	fire 'burst 20'
	wait_until has_lines out 20
	fire 'start 99'
	wait_until has_lines out 21
	stop_watching
	assert_matches "$(<out.err)" 'leaving 16 commands of --exec running.*exec_skipped 5: '
}

test_a_task_that_holds_its_mmap_lock_does_not_hang_the_watchdog() {
	watch out slow_wait --stuck 500ms
	slow_task hog &
	wait_until test -s out
	work release
	wait_until has_no_fork "$watcher"
	stop_watching
	assert_matches "$(<out)" 'kernel stack:.* slow_wait\+.*may hold its mmap_lock'
}

test_a_reader_that_leaves_ends_it_and_nothing_stays() {
	kmark slow slow_work --over 0s -- sh -c 'while "$@"; do sleep 0.1; done' - "${WORK[@]}" 'many 1 1 0' |
		head -1 >first
	assert_contains "$(<first)" 'slow slow_work took'
	assert_equal "$(ls "$TRACEFS/instances")" ''
}

test_histories_that_overflow_the_trace_are_counted_and_never_shown_in_part() {
	watch all slow_steps --over 0s --json
	kill -STOP "$watcher"
	taskset 1 "${WORK[@]}" 'steps 7 1200'
	kill -CONT "$watcher"
	stop_watching
	assert_all all '(.[:-1] | all((.steps | map(.args.i)) == [range(7)] and .end_args == {})) and
		.[-1].incomplete > 0 and .[-1].lost_events > 0 and length - 1 + .[-1].incomplete == 1200'
}

test_mistakes_get_one_message() {
	explains 2 'say what to report' kmark slow slow_work
	explains 2 'at most 1000' kmark slow slow_work --top 1001
	explains 2 'above 0' kmark slow slow_work --stuck 0s
	explains 2 "--where 'rte < 0'" kmark slow slow_work --over 1ms --where 'rte < 0'
	explains 1 'only events' kmark slow cmd_note --over 1ms -- true
	explains 1 'slow_work' kmark slow slow_wrok --over 1ms -- true
	explains 0 'never fired' kmark slow cmd_note --silent 1s -- true
	explains 0 'among 5 intervals' kmark slow slow_work --over 1h -- "${WORK[@]}" 'many 5 1 0'
	assert_equal "$(ls "$TRACEFS/instances")" ''
}
