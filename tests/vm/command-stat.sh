# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# kmark stat: its figures and its three forms.
. "$TOP/tests/command.sh"

test_json_has_the_figures_and_whole_histograms() {
	kmark stat 'cmd_*' --json -o out -- "${FIRE[@]}" 'read 3 512 100 20' 'read -1 0 0 2' \
		'note 1 a' 'start 1' 'end 2'
	assert_json out cmd_read '.format_version == 1 and .count == 20 and .started == 22 and
		.abandoned == 2 and .cancelled == 2 and .open == 0 and .dropped == 0 and
		.min_ns >= 90000 and .min_ns <= .p50_ns and .p50_ns <= .p99_ns and
		.p99_ns <= .max_ns and .sum_ns >= 20 * .min_ns and ([.hist_ns[][2]] | add) == 20'
	assert_json out cmd_io '.count == 0 and .open == 1 and .unmatched == 1 and .p50_ns == null'
	assert_json out cmd_note '.type == "event" and .count == 1'
}

test_text_has_a_table_a_histogram_and_the_losses() {
	expect 0 kmark stat 'cmd_*' -- "${FIRE[@]}" 'read 3 512 100 20' 'read -1 0 0 2' 'start 1' \
		'start 1' 'end 1' 'end 1'
	assert_matches "$out" 'cmd_read +20 +[0-9.]+ [um]s'
	assert_matches "$out" '[0-9.]+ [um]s +[0-9.]+ [um]s +[0-9]+  #{40}'
	assert_contains "$out" $'cmd_read: 22 started, 20 timed\n  2 abandoned: cancelled'
	assert_contains "$out" '1 abandoned: the key was started again'
	assert_contains "$out" '1 unmatched'
	assert_contains "$out" "1 that started at $(place cmd_load start_key) never ended"
	assert_contains "$out" 'Never fired: cmd_early, cmd_note'
	assert_equal "$err" ''
}

test_by_where_and_value() {
	kmark stat cmd_read --by 'fd, ret' --where $'len >= 512 &&\nfd != 9' --value len --json -- \
		"${FIRE[@]}" 'read 3 512 0 5' 'read 4 4096 0 7' 'read 4 1 0 2' 'read 9 512 0 1' >out
	assert_json out cmd_read '.count == 12 and .filtered == 3 and .started == 15 and
		.value_sum == 5 * 512 + 7 * 4096 and .value_min == 512 and .value_max == 4096 and
		[.groups[] | [.key, .count, .value_sum]] ==
			[[{fd: 4, ret: 0}, 7, 28672], [{fd: 3, ret: 1}, 5, 2560]]'
}

test_values_may_be_negative_or_sum_past_64_bits() {
	kmark stat cmd_note --value delta --json -- "${FIRE[@]}" 'note -1030 a' 'note 5 a' >out
	assert_json out cmd_note '.value_sum == -1025 and .value_hist == [[-1087, -1024, 1], [5, 5, 1]]'
	expect 0 kmark stat cmd_read --value len -- "${FIRE[@]}" 'read 1 18446744073709551615 0 2'
	assert_contains "$out" ' 36893488147419103230'
}

test_groups_overflow_into_other() {
	expect 0 kmark stat cmd_read --by fd --groups 2 -- "${FIRE[@]}" 'read '{1..6}' 1 0 1'
	assert_matches "$out" '\(other\) +4 '
	assert_contains "$out" '--groups N makes more'
}

test_steps_share_the_time() {
	kmark stat cmd_read --steps --json -- "${FIRE[@]}" 'read 3 1 1000 10' >out
	assert_json out cmd_read '([.steps[] | [.from, .to, .count]] | sort) ==
			[["locked", "end", 10], ["start", "locked", 10]] and
		([.steps[].sum_ns] | add) == .sum_ns and (([.steps[].share] | add) - 1 | fabs) < 1e-5'
}

test_text_from_the_kernel_stays_text() {
	local job=$'note 1 "a\nb\e[2J\xff\\'

	expect 0 kmark stat cmd_note --by text -- "${FIRE[@]}" "$job"
	assert_contains "$out" $'"a\\x0ab\\x1b[2J\\xff\\\\'
	kmark stat cmd_note --by text --json -- "${FIRE[@]}" "$job" >out
	assert_json out cmd_note '.groups[0].key.text == "\"a\nb\u001b[2J\\xff\\"'
}

# Two more lines, so that a whole period has passed.
wait_for_period() {
	local before now

	mapfile before <out
	now=()
	while ((${#now[@]} < ${#before[@]} + 2)); do
		sleep 0.1
		mapfile now <out
	done
}

test_periods_have_their_own_figures() {
	: >out
	kmark stat cmd_read --interval 200ms --by fd --json -o out &
	wait_until has_probes cmd_read 1
	fire 'read 3 1 0 50'
	wait_for_period
	fire 'read 4 1 1500 5'
	wait_for_period
	kill -INT $!
	wait $!
	jq -es '[.[].period] == [range(1; length + 1)] and (map(.count) | add) == 55 and
		.[-1].count == 0 and .[-1].groups == [] and
		(map(select(.groups[].key.fd == 4)) | length > 0 and
			all(.min_ns > 1300000 and (.groups | length) == 1))' out >/dev/null || fail "$(<out)"
}

test_a_removed_cgroup_is_not_counted_again() {
	local group=/sys/fs/cgroup/cmd_test

	: >out
	mkdir $group
	kmark stat cmd_read --interval 100ms --by cgroup --json -o out &
	wait_until has_probes cmd_read 1
	(echo 0 >$group/cgroup.procs && fire 'read 3 1 0 5')
	wait_for_period
	wait_until rmdir $group
	wait_for_period
	kill $!
	wait $!
	assert_equal "$(jq -s '[.[].groups[].count] | add' out)" 5
}

test_enabled_totals_outlive_the_command() {
	kmark enable 'cmd_*' --by fd
	fire 'read 3 1 0 4' 'note 1 a'
	kmark stat --enabled cmd_read --json >out
	assert_json out cmd_read '.count == 4 and .groups[0].key.fd == 3'
	assert_lacks "$(<out)" cmd_note
	explains 1 "nothing that is enabled matches 'x*'" kmark stat --enabled 'x*'
	explains 1 'cmd_* is one' kmark disable cmd_read
	kmark disable 'cmd_*'
	has_probes cmd_read 0
	explains 1 'kmark enable' kmark stat --enabled
}
