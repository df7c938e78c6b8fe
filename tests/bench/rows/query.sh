# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A pair under kmark stat --by fd --where 'len >= 512'

load marker
load bench_marker
load bench_peer

under_bpf "$PEER/pair" '' by_where
bpf=$cost
under_kmark "$MARKER/pair" '' stat bench_pair --by fd --where 'len >= 512'
assert_json result bench_pair ".count == $calls and (.groups | length == 8 and all(.count == $calls / 8))"
row "eight groups, all of it passing" "$cost" "BPF, doing the same" "$bpf" "3x below"
