# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# A newcomer's mistakes each get one message, with what to type next.
. "$TOP/tests/command.sh"

test_not_root() {
	local as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups ./kmark)

	cp "$(command -v kmark)" .
	explains 1 sudo "${as_nobody[@]}" stat 'cmd_*'
	unload marker
	explains 1 sudo "${as_nobody[@]}" list
}

test_marker_ko_is_loaded_or_else_asked_for() {
	unload marker
	expect 0 kmark list
	assert_contains "$out" cmd_read
	unload marker
	PATH=/sbin explains 1 'insmod marker.ko' "$(command -v kmark)" list
}

test_a_misspelt_name_gets_the_nearest() {
	explains 1 "did you mean 'cmd_read'?" kmark stat cmd_raed --duration 10ms
	explains 1 "did you mean 'cmd_*'?" kmark stat 'cdm_*' -- true
	explains 1 "did you mean 'cmd_read'?" kmark stat cmd_read_start --duration 10ms
	explains 1 "did you mean 'cmd*'?" kmark list cmd
	explains 1 "'kmark list' shows" kmark open zebra
	touch zebra
	explains 1 'If the shell expanded a pattern, quote it' kmark stat zeb* -- true
}

test_markers_that_load_meanwhile_are_covered() {
	unload cmd_load
	kmark stat 'cmd_*' --by fd --json -o out 2>err &
	wait_until grep -q "no marker matches 'cmd_\*'" err
	load cmd_load
	fire 'read 3 1 0 2'
	unload cmd_load
	kill -INT $!
	wait $!
	assert_json out cmd_read '.count == 2 and .groups[0].key.fd == 3'
}

test_a_bad_field_is_named_once_its_marker_has_loaded() {
	local question

	for question in 'stat --by lne' {slow,stacks,trace}' --where lne>1'; do
		unload cmd_load
		# shellcheck disable=SC2086
		expect 0 kmark $question cmd_read -- sh -c 'modprobe cmd_load; echo read 3 1 0 1 >$RUN'
		assert_contains "$err" "'lne'"
	done
}

test_a_marker_that_never_fired() {
	explains 0 "never fired; run its code while measuring: kmark stat 'cmd_read' -- COMMAND" \
		kmark stat cmd_read --duration 10ms
}

test_open_with_nothing_measured() {
	explains 1 "kmark enable 'cmd_io'" kmark open cmd_io
	explains 1 'only events' kmark open cmd_note
}

test_a_bad_field_or_expression_is_pointed_at() {
	explains 2 $'\n  --by \'fd,lne\'\n           ^' kmark stat cmd_read --by fd,lne --where 'fd > 1'
	assert_contains "$err" 'fd len'
	explains 2 $'\n  --where \'fd > 1 && lne < 2\'\n                     ^' \
		kmark enable cmd_read --by fd --where 'fd > 1 && lne < 2'
	explains 2 $'\n  --where \'fd >\'\n               ^' kmark stat cmd_read --where 'fd >'
	explains 2 $'\n  --value \'text\'\n           ^' kmark stat cmd_note --value text
	explains 2 16384 kmark stat cmd_read --groups 16385
	has_probes cmd_read 0
}

test_an_early_return_is_traced_to_its_start() {
	local start

	start=$(place cmd_load 'start(cmd_early')
	expect 0 kmark stat cmd_early -- "${FIRE[@]}" 'leak 30'
	assert_contains "$out" "30 still open, started at $start"
	assert_contains "$out" 'trace_mark_scope()'
	kmark stat cmd_early --json -- "${FIRE[@]}" 'leak 20000' >out
	assert_json out cmd_early '.count == 1 and .reclaimed > 0 and .leaks[0].count == .reclaimed and
		.started == .count + .open + .dropped + .abandoned and
		([.leaks[0], .starts[0] | "\(.file):\(.line)"] | unique) == ["'"$start"'"]'
}

test_markers_that_cannot_pair() {
	local listed message

	expect 0 kmark stat 'wrong_*' -- modprobe cmd_wrong
	listed=$(kmark list 'wrong_*')
	for message in \
		"wrong_endless starts at $(place cmd_wrong wrong_endless) but has no end anywhere" \
		"wrong_startless has its end at $(place cmd_wrong wrong_startless) but no start" \
		'wrong_mixed starts with a cookie' \
		"wrong_near_start at $(place cmd_wrong wrong_near_start): "; do
		assert_contains "$err" "$message"
		assert_contains "$listed" "$message"
	done
	assert_equal "$(wc -l <stderr)" 4
	expect 0 kmark stat wrong_near --duration 10ms
	assert_contains "$err" 'pass &cookie'
}

test_a_probe_with_another_format() {
	load cmd_probe
	fire 'note 1 a'
	expect 0 kmark list cmd_note
	assert_contains "$out" '"delta %lld text %s", but probe misfit of cmd_probe wants "%s %s"'
}

test_a_module_whose_markers_are_hidden() {
	[ ! -e /proc/lockdep ] || skip "a proprietary module would turn lockdep off"
	load cmd_closed
	explains 1 'hides the markers of module cmd_closed' kmark stat 'closed_*' --duration 10ms
	assert_contains "$(kmark list)" 'MODULE_LICENSE()'
}
