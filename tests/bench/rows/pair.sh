# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A start and its end under kmark stat, histogram included

load marker
load bench_marker
load bench_peer

once under_bpf "$PEER/pair" '' task_storage
task_storage=$cost
once under_bpf "$PEER/pair" '' hash
hash=$cost

under_stat "$MARKER/pair" bench_pair
row "a pair" "$cost" "BPF, task storage" "$task_storage" "3x below"
row "a pair" "$cost" "BPF, hash" "$hash" "6x below"
under_stat "$MARKER/plain_pair" bench_plain
row "a pair of plain markers, with &cookie" "$cost" "BPF, task storage" "$task_storage" "3x below"
under_stat "$MARKER/scope" bench_scope
row "a scope" "$cost" "BPF, task storage" "$task_storage" "3x below"
