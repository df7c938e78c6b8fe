# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A keyed pair under kmark stat

load marker
load bench_marker
load bench_peer

for others in 1 3000; do
	under_bpf "$PEER/keyed_pair" "echo $others >$PEER/keyed_start" hash
	hash=$cost
	under_kmark "$MARKER/keyed_pair" "echo $others >$MARKER/keyed_start" stat bench_keyed
	assert_json result bench_keyed ".count == $calls and .open == $others and .started == .count + .open"
	row "with $others more open" "$cost" "BPF, hash" "$hash" "4x below"
done
