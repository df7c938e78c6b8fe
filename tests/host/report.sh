# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# kmark report on the stored recordings, which tests/data/report-record made.

PATH=$TOP/build/bin:$PATH
STORED=$TOP/tests/data/report.dat
LOSSY=$TOP/tests/data/report-lost.dat

# assert_all FILE CONDITION: on the array of all objects in FILE.
assert_all() {
	jq -es "$2" "$1" >/dev/null || fail "$1 does not meet '$2'"
}

# overwrite FILE OFFSET BYTES
overwrite() {
	printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_text_has_one_inert_line_for_each_event() {
	cp "$STORED" trace.dat
	kmark report >out 2>err
	assert_equal "$(<err)" ''
	assert_equal "$(wc -l <out)" "$(trace-cmd report | grep -ac '^job: ')"
	assert_equal "$(grep -cvE '^ +[0-9]+\.[0-9]{9} \[00[01]\] ' out || true)" 0
	sort -cn out
	assert_contains "$(<out)" \
		"rp_hit: text \"q\"\\x0a</script><img src=x onerror=\"document.title='broken'\">\\xff id 01 fe flags 0x1f"
	assert_matches "$(<out)" 'job-[0-9]+ +rp_outer [0-9.]+ [um]s: round 19 -> ret -1'
	assert_matches "$(<out)" 'rp_outer_asked \+[0-9.]+ [um]s'$'\n'
	assert_contains "$(<out)" 'rp_ack (hardirq)'
	assert_contains "$(<out)" 'sched:sched_process_exit: comm=job'
}

test_json_has_typed_fields() {
	kmark report --json "$STORED" >out
	assert_json out rp_hit '.args == { id: "01fe", id_truncated: 0, flags: 31,
		text: "\"q\"\n</script><img src=x onerror=\"document.title='\''broken'\''\">\\xff" }'
	assert_json out rp_outer '.type == "interval" and .duration_ns >= 174610 and .args.ret == -1'
	assert_json out rp_io '.keyed and .comm == "job" and .context == "task" and
		.ended_in.context == "hardirq" and .args.status == -5'
	assert_json out rp_outer_asked '.type == "step" and .step_ns >= 80000 and (.interval_id | test("^0x[0-9a-f]+$"))'
	assert_json out rp_outer_start '.type == "start"'
	assert_contains "$(<out)" '"sector":18446744073709551615'
}

test_the_summary_agrees_with_trace_cmd() {
	trace-cmd report -R -i "$STORED" | sed -n 's/.* rp_inner: .*duration_ns=\([0-9]*\).*/\1/p' >durations
	kmark report --summary --json "$STORED" >out
	assert_equal "$(json out rp_inner '[.count, .sum_ns, .min_ns, .max_ns, [.slowest[].duration_ns]]')" \
		"$(jq -sc '[40, add, min, max, (sort | reverse | .[:5])]' durations)"
	assert_matches "$(kmark report --summary "$STORED")" 'rp_inner +interval +40 .*rp_hit +event +40.*SLOWEST'
}

test_stacks_join_lines_intervals_and_events() {
	kmark report --folded --by-count "$STORED" >out 2>err
	diff - out <<-'EOF'
		[hardirq];rp_irq 20
		[hardirq];rp_irq;rp_ack 20
		job;main 1
		job;main;load\x3b<b> 1
		job;main;load\x3b<b>;rp_outer 20
		job;main;load\x3b<b>;rp_outer;rp_inner 40
		job;main;load\x3b<b>;rp_outer;rp_inner;rp_hit 40
		job;main;rp_second 1
		job;rp_first 1
	EOF
	assert_matches "$(<err)" '1 E\| line with no B.*1 B\| line with no E.*1 interval overlapping.*20 intervals keyed'
	assert_matches "$(kmark report --stacks "$STORED")" '% +40 hits .*marker +rp_inner.*task +job'
}

test_self_times_add_up_to_the_durations() {
	kmark report --folded "$STORED" >folded
	kmark report --summary --json "$STORED" >summary
	kmark report --folded --json "$STORED" >out
	assert_equal "$(awk '/rp_outer/ { sum += $NF } END { print sum }' folded)" "$(json summary rp_outer .sum_ns)"
	assert_equal "$(json out rp_inner .sum_ns)" "$(json summary rp_inner .sum_ns)"
	assert_all out 'last | [.stray_ends, .unended, .overlapping, .asynchronous] == [1, 1, 1, 20]'
}

test_perfetto_slices_nest_or_are_async() {
	kmark report --perfetto "$STORED" | jq -c '.traceEvents[]' >out
	assert_all out 'map(select(.ph != "M") | .ph + " " + .name) | group_by(.) | map({ (.[0]): length }) | add |
		contains({ "X main": 1, "X load;<b>": 1, "X rp_outer": 20, "X rp_inner": 40, "i rp_hit": 40,
			   "i rp_outer_asked": 20, "b rp_io": 20, "e rp_io": 20, "b rp_irq": 20, "b rp_first": 1 })'
	assert_all out 'map(select(.ph == "X") | [.ts, .ts + .dur | . * 1000 | round]) | [combinations(2)] |
		all(.[0][0] < .[1][0] and .[1][0] < .[0][1] and .[0][1] < .[1][1] | not)'
	assert_all out 'map(select(.id2)) | group_by(.id2) | all(map(.ph) == ["b", "e"] and .[0].ts <= .[1].ts)'
	assert_json out rp_outer '.args.ret == -1 and .dur * 1000 >= .args.duration_ns'
	assert_all out 'map(select(.name == "rp_outer")) | min_by(.ts) | [.ts, .dur] == [36019283.215, 7251.43]'
}

test_lost_events_are_counted_and_shown() {
	kmark report --json "$LOSSY" >out 2>err
	assert_all out 'last | .lost > 0 and .events + .lost == 2000'
	assert_matches "$(<err)" '[0-9]+ events were lost'
	assert_matches "$(kmark report "$LOSSY")" 'LOST [a-z0-9]+ events'
	assert_matches "$(kmark report --summary "$LOSSY")" ', [1-9][0-9]* lost'
	assert_contains "$(kmark report --perfetto "$LOSSY")" '"name":"lost events"'
}

test_mistakes_are_named_and_cost_nothing() {
	echo kept >out
	: >empty
	cp "$STORED" copy.dat
	assert_fails "cannot read trace.dat: No such file" kmark report
	assert_fails "out is not a trace.dat" kmark report out
	assert_fails "empty is empty" kmark report empty -o out
	assert_fails "not a regular file" kmark report .
	assert_fails "use -o FILE" kmark report copy.dat --html page.html
	assert_fails "do not go together" kmark report --html --perfetto
	assert_fails "would overwrite the recording" kmark report copy.dat -o ./copy.dat
	assert_fails "No space left" kmark report copy.dat -o /dev/full
	assert_equal "$(<out)" kept
	cmp "$STORED" copy.dat
}

test_a_truncated_file_is_refused() {
	local file size

	for file in "$STORED" "$LOSSY"; do
		size=$(stat -c %s "$file")
		for size in 5 20 $(seq 100 $((size / 25)) $((size - 300))); do
			head -c "$size" "$file" >trace.dat
			assert_fails "trace.dat is truncated or damaged" kmark report --json -o out
			[ ! -e out ]
		done
	done
}

test_a_damaged_file_never_crashes() {
	local file size status forms=(--json --summary --html --perfetto)

	RANDOM=${SEED:-1}
	for file in "$STORED" "$LOSSY"; do
		size=$(stat -c %s "$file")
		for round in {1..60}; do
			cp "$file" trace.dat
			overwrite trace.dat $((size - 1 - RANDOM % 9000)) "\\x$((RANDOM % 100))\\xff"
			status=0
			kmark report "${forms[round % 4]}" >out 2>err || status=$?
			[ "$status" = 0 ] || assert_equal "$status $(<err)" \
				"1 kmark: trace.dat is truncated or damaged; copy or record it again"
		done
	done
}

# The stored 235 events move to CPU 0. CPU 1 gets 128 MiB of pages, each cut down to one record.
make_long_recording() {
	local table

	table=$(grep -abo flyrecord "$LOSSY" | sed -n '$s/:.*//p')
	tail -c 4096 "$LOSSY" >pages
	overwrite pages 8 '\x44\0\0\0\0\0\0\0'
	for _ in {1..15}; do
		cat pages pages >twice
		mv twice pages
	done
	cat "$LOSSY" pages >plain.dat
	# An offset and a size for each CPU follow that word.
	overwrite plain.dat $((table + 18)) '\0\x30'
	overwrite plain.dat $((table + 26)) '\0\xa0'
	overwrite plain.dat $((table + 34)) '\0\0\0\x08'
}

test_a_long_recording_is_read_in_bounded_memory() {
	local file

	make_long_recording
	trace-cmd convert --file-version 7 --compression zstd -i plain.dat -o packed.dat >/dev/null 2>&1
	for file in plain packed; do
		(ulimit -d $((64 << 10)) && kmark report --summary --json $file.dat >$file 2>err)
	done
	assert_all packed 'last | .events == 235 + 32768'
	cmp plain packed
	assert_lacks "$(<err)" unreadable
}

# Its saved totals are too low to tell, as if it had none, like those of kmark record.
test_an_unreadable_page_is_never_passed_over_in_silence() {
	local pages_back

	make_long_recording
	for pages_back in 1 1000; do
		overwrite plain.dat $(($(stat -c %s plain.dat) - pages_back * 4096 + 8)) '\xff\xff'
		kmark report --summary --json plain.dat >out 2>err
		assert_all out "last | .events == 235 + 32768 - $pages_back and .lost_more"
		assert_contains "$(<err)" 'part of the file is unreadable'
	done
}

test_anyone_can_read_a_recording() {
	local as_nobody=()

	[ "$(id -u)" != 0 ] || as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	assert_contains "$("${as_nobody[@]}" /dev/fd/3 report /dev/fd/4 3<"$TOP/build/bin/kmark" 4<"$STORED")" rp_outer
}
