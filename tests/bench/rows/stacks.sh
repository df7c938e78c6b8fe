# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Under kmark stacks, with 8 KiB of user stack

load marker
load bench_marker

# A lost sample is a cheap one, so the buffers hold them all.
BUFFER_KB=32768

# under_perf SUBJECT SAMPLES_A_CALL EVENTS
under_perf() {
	perf record -qa -e "$3" -m "${BUFFER_KB}K" --synth=no --no-buildid --no-bpf-event -o data -- \
		sh -c "cat $MARKER/$1 >timing"
	read -r cost calls <timing
	assert_matches "$(perf report --stats -i data)" "SAMPLE events: +$((calls * $2))\>"
	rm data
}

# under_stacks SUBJECT CONDITION [OPTION...]
under_stacks() {
	under_kmark "$MARKER/$1" '' stacks "bench_$1" --stack-kb 8 --buffer-kb $BUFFER_KB "${@:3}"
	jq -e --argjson calls "$calls" "select(.type == \"summary\") | $2" result >/dev/null ||
		fail "'$2' is false of $(tail -n 1 result)"
}

dwarf=/call-graph=dwarf,stack-size=8192/
under_perf event 1 "marker:bench_event$dwarf"
perf=$cost
under_stacks event ".count == \$calls and .truncated == 0"
row "a marker" "$cost" "perf record, DWARF" "$perf" "within 1x"

under_perf pair 2 "marker_point:bench_pair_start$dwarf,marker:bench_pair"
perf=$cost
under_stacks pair ".count == \$calls and .truncated == 0"
row "a pair, with its start's stack" "$cost" "perf record, DWARF" "$perf" "within 1x"

under_stacks pair ".filtered == \$calls and .taken == 0" --over 1s
row "a pair under --over: no stack" "$cost"
