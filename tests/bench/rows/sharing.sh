# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154
# A pair on one CPU, single-stepped (counts)

load marker
load bench_marker
load bench_peer

# compare WHAT SUBJECT NAME BPF_OBJECT [LOCKED_TARGET SHARED_TARGET]
compare() {
	local bpf="BPF, ${4/_/ }" peer

	stepped "bpf_$2" "$PEER/$2" with_bpf "$TOP/build/bpf/$4.o"
	peer=("$executed" "$clock_reads" "$locked" "$shared_lines")
	stepped "$2" "$MARKER/$2" kmark stat "$3" --json -o result -- sh -ec
	assert_json result "$3" '.count == 4 and .started == 4'
	row "$1: instructions, with the call" "$executed" "$bpf" "${peer[0]}"
	row "$1: reads of the clock" "$clock_reads" "$bpf" "${peer[1]}"
	row "$1: locked instructions" "$locked" "$bpf" "${peer[2]}" "${5-}"
	row "$1: shared cache lines written" "$shared_lines" "$bpf" "${peer[3]}" "${6-}"
}

compare cookie pair bench_pair task_storage "<= 1" "<= 0"
compare "one key" keyed_pair bench_keyed hash
