# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# kmark list and kmark open.
. "$TOP/tests/command.sh"

test_list_shows_sites_prefixes_and_probes() {
	kmark enable cmd_read
	expect 0 kmark list
	assert_matches "$out" "cmd_read +start +cmd_load +$(place cmd_load 'start(cmd_read') +fd %d len %lu"
	assert_matches "$out" 'cmd_io +step_key issued'
	assert_matches "$out" $'\ncmd +4 +cmd_load'
	assert_matches "$out" 'cmd_read +stat +marker +cmd_read'
	assert_lacks "$out" Problems
	kmark list 'cmd_r*' --json >out
	assert_json out cmd_read '[.sites[].kind] == ["start", "step", "end", "cancel"] and
		.sites[0].fields == ["fd:s32", "len:u64"] and .probes[0].intervals and .problems == []'
	assert_json out cmd '.modules == ["cmd_load"]'
	assert_lacks "$(<out)" cmd_io
}

test_open_shows_the_oldest_first() {
	kmark enable 'cmd_*'
	fire 'start 7' 'step 7' 'irq 8' 'start 5' 'start 6' 'end 6' 'leak 1'
	kmark open cmd_io --json >out
	jq -es --argjson pid $BASHPID 'map(.args) == ([7, 8, 5] | map({sector: ., dev: "vda"})) and
		map(.step) == ["issued", null, null] and map(.context) == ["task", "hardirq", "task"] and
		map(.pid) == [$pid, 0, $pid] and .[0].age_ns > .[2].age_ns' out >/dev/null || fail "$(<out)"
	expect 0 kmark open
	assert_matches "$out" 'issued at \+.*sector=7 dev="vda".*\[hardirq\].*sector=5.*cmd_early'
}

test_open_keeps_the_order_of_close_starts() {
	kmark open cmd_io --json -- "${FIRE[@]}" 'burst 1000' >out
	jq -es 'map(.args.sector) == [range(999; -1; -1)]' out >/dev/null || fail "$(head out)"
}

test_open_over_keeps_the_old_ones() {
	kmark enable cmd_io
	explains 0 'is open now' kmark open
	fire 'start 1'
	sleep 0.2
	expect 0 kmark open --over 0.2s
	assert_contains "$out" sector=1
	explains 0 '1 open, but none for as long as' kmark open --over 1h
}

test_open_can_measure_by_itself() {
	kmark open cmd_io --json -- "${FIRE[@]}" 'start 1' 'start 2' 'end 1' >out
	assert_json out cmd_io '.args.sector == 2'
}
