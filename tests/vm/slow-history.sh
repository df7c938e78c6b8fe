# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# runs-on: 6.12
# Speculation: what is committed is whole, and what is not leaves no trace.
. "$TOP/tests/slow.sh"

HISTORIES=$TRACEFS/instances/histories

record_histories() {
	mkdir "$HISTORIES"
	echo 1 >"$HISTORIES/events/marker_history/enable"
}

test_text_and_bytes_outlast_their_memory_and_module() {
	watch json slow_copy --over 0s --json
	first=$watcher
	watch text slow_copy --top 1
	work copy
	unload slow_load
	stop_watching
	watcher=$first stop_watching
	assert_all json 'def hex(byte): [range(40) | byte] | join(" ");
		length == 1 and (.[0] | .args == {text: ("a" * 100), bytes: hex("41")} and
		(.steps | map(.args)) == [{text: ("b" * 100), bytes: hex("42")}] and
		.end_args == {word: "cc"})'
	assert_matches "$(<text)" '^slow slow_copy took .*, pid [0-9]+ .*slow_load.c:[0-9]+
 +0  start text="a{100}"
 +bytes: 40 bytes
 +0000  (41 ){8} (41 ){8} \|A{16}\|
.* 0020  (41 ){8} {26}\|A{8}\|
 +\+[0-9.]+ .s  middle text="b{100}"
.* end word="cc"$'
}

test_user_bytes_outlast_the_process_and_absent_pages_are_not_zeroes() {
	watch text slow_user --top 3
	kmark slow slow_user --top 3 --json -- slow_task bytes >out
	stop_watching
	assert_all out 'def hex: "0123456789abcdef"[.:. + 1];
		(map({key: .args.string, value: .args.bytes}) | from_entries) == {
		whole: ([range(16; 784) % 256 | (. / 16 | floor | hex) + (. % 16 | hex)] | join(" ")),
		edge: "fc fd fe ff(efault)", "(efault)": "(efault)"}'
	assert_contains "$(<text)" 'bytes: 768 bytes'
	assert_contains "$(<text)" 'bytes: 4 bytes, then unreadable memory (efault)'
	assert_contains "$(<text)" 'bytes: 0 bytes, then unreadable memory (efault)'
}

# Entries, and those overwritten or read, in the buffers of every instance.
events_written() {
	awk '/^(entries|overrun|read events):/ { sum += $NF } END { print sum }' \
		"$TRACEFS"/{,instances/*/}per_cpu/cpu*/stats
}

test_a_discarded_interval_writes_to_no_ring_buffer() {
	record_histories
	watch out 'slow_*' --where 'ret < 0' --json
	before=$(events_written)
	work 'many 2000 1 0' copy 'steps 3 10'
	assert_equal "$(events_written)" "$before"
	work 'sleep 0 -5'
	assert_equal "$(events_written)" $((before + 2 * 4))
	stop_watching
	assert_all out 'map(.end_args) == [{ret: -5}]'
}

test_no_buffer_and_buffer_full_are_counted_apart() {
	kmark slow '[cs]*' --over 0s --buffers 2 --json -- taskset 1 sh -c '"$@" &&
		printf "steps 10 1" >/proc/slow_load' - "${FIRE[@]}" \
		{start,step}' '{1..5} 'end '{1..5} 'read -1 1 0 4' >out 2>err
	assert_all out 'map([(.steps | length), .lost])[:6] ==
			[[1, 0], [1, 0], [0, 1], [0, 1], [0, 1], [8, 2]] and
		(.[6] | .type == "losses" and .no_buffer == 3 and .buffer_full == 2 and
			.abandoned == 4 and .incomplete == 0 and .dropped == 0)'
	assert_matches "$(<err)" 'no_buffer 3: .*buffer_full 2: .*abandoned 4: '
}

test_commands_side_by_side_see_only_their_own() {
	watch failed slow_work --where 'ret < 0' --json
	kmark slow slow_work --where 'ret != 0' --json -- "${WORK[@]}" 'sleep 0 '{-1,0,2} >other
	work 'sleep 0 -3'
	stop_watching
	cat failed other >both
	assert_all both 'map(.end_args.ret) == [-1, -3, -1, 2]'
}

test_a_probe_module_commits_and_discards() {
	record_histories
	load slow_probe
	# The restart of 2, and each end, must give a buffer back.
	taskset 1 "${FIRE[@]}" {start,step}' '{1,2,3} 'start 2' 'step 3' 'end '{1,2,3} \
		{start,step,end}' 4' {start,step}' '{5,7} 'end '{5,7}
	assert_equal "$(get_param slow_probe counts)" 'committed=4 no_buffer=1 buffer_full=0'
	assert_equal "$(sed -nE 's/.* tag=7 .* (lost=.) .* (arg.sector=.).*/\2 \1/p
		s/.* tag=7 .* (step) name=issued.*/\1/p' "$HISTORIES/trace" | xargs)" \
		"$(printf 'arg.sector=%s lost=%s step ' 1 0 3 1 5 0)arg.sector=7 lost=0 step"
}

test_the_sample_probe_commits_cache_misses_alone() {
	record_histories
	load ds_failures
	load ds_sample
	wait_until grep -q 'end arg.cached=0' "$HISTORIES/trace"
	sleep 0.3
	unload ds_sample ds_failures
	trace=$(<"$HISTORIES/trace")
	assert_matches "$trace" $'count=3 slow name=ds_read [^\n]*arg.block=[^\n]*\n[^\n]*step name=fetched'
	assert_lacks "$trace" 'cached=1'
	assert_lacks "$trace" 'name=ds_io'
}
