# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12/icount
# Tests of durations, in the mode where a busy host cannot make an interval slow.
. "$TOP/tests/slow.sh"

test_ten_slow_ones_among_100000_are_exactly_what_is_reported() {
	kmark slow slow_work --over 500ms --json -- "${WORK[@]}" 'many 100000 10000 600' >out
	assert_all out 'map(.args.number) == [range(10000; 100001; 10000)] and
		all(.type == "slow" and .duration_ns >= 6e8 and .lost == 0 and .comm == "sh" and
		    (.steps | map(.name)) == ["before", "after"] and .steps[0].args == {ms: 600} and
		    .steps[1].ns - .steps[0].ns >= 6e8 and .steps[1].ns <= .duration_ns)'
}

test_top_prints_the_worst_first() {
	watch all slow_work --over 200ms --json
	kmark slow slow_work --top 3 --json -- "${WORK[@]}" 'many 1000 1000 0' \
		'sleep '{300,220,500,250,400}' 0' 'many 1000 1000 0' >out
	stop_watching
	cat out all >both
	assert_all both 'length == 8 and .[:3] == (.[3:] | sort_by(-.duration_ns))[:3]'
}
