# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Intervals that kmark slow keeps and then discards

# under_slow PARAMETER NAME OPTION...: it must see every call start, and lose or commit nothing.
under_slow() {
	local figures

	exec 5<>/proc/marker/slow
	echo "enable ${*:2}" >&5
	time_subject "$1"
	figures=$(cat <&5)
	exec 5>&-
	assert_contains "$figures" "committed=0 no_buffer=0 buffer_full=0"
	assert_contains "$figures" "started=$calls dropped=0 abandoned=0"
}

load marker
load bench_marker
load bench_peer

under_stat "$MARKER/pair" bench_pair
stat=$cost
under_slow "$MARKER/pair" bench_pair over=1000000000
row "a pair under --over" "$cost" "a pair under stat" "$stat" "within 1.2x"
under_slow "$MARKER/pair" bench_pair where 'ret < 0'
row "a pair under --where" "$cost" "a pair under stat" "$stat" "within 1.2x"

echo 1 >"$TRACEFS/events/peer/enable"
time_subject "$PEER/steps"
echo 0 >"$TRACEFS/events/peer/enable"
: >"$TRACEFS/trace"
recorded=$cost
under_slow "$MARKER/steps" bench_steps over=1000000000
row "a pair and two steps" "$cost" "four TRACE_EVENTs" "$recorded" "5x below"
