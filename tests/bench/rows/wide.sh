# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Other pairs under kmark stat, beside the plain BPF pair that could time them

WIDE=/sys/module/bench_wide/parameters

# with_probes N: a pair under that many sessions, each of which must count it.
with_probes() {
	local fd fds=() i

	for ((i = 0; i < $1; i++)); do
		exec {fd}<>/proc/marker/session
		echo 'enable bench_pair' >&"$fd"
		fds+=("$fd")
	done
	time_subject "$MARKER/pair"
	for fd in "${fds[@]}"; do
		assert_contains "$(cat <&"$fd")" " count=$calls "
		exec {fd}>&-
	done
}

load marker
load bench_marker
load bench_wide
load bench_peer

once under_bpf "$PEER/pair" '' task_storage
task_storage=$cost
once under_bpf "$PEER/pair" '' hash
hash=$cost

beside_bpf() {
	row "$1" "$cost" "BPF, task storage" "$task_storage"
}

under_stat "$WIDE/one_argument" wide_one
beside_bpf "one argument"
under_stat "$WIDE/eight_arguments" wide_eight
beside_bpf "eight arguments"
under_stat "$WIDE/string" wide_string
beside_bpf "a string at the start"
under_stat "$WIDE/string" wide_string --by dev
beside_bpf "the same, --by the string"
under_stat "$MARKER/pair" bench_pair --by pid
beside_bpf "--by pid"
under_stat "$MARKER/pair" bench_pair --value len
beside_bpf "--value"
under_stat "$MARKER/steps" bench_steps
beside_bpf "two steps"
under_stat "$MARKER/steps" bench_steps --steps
beside_bpf "two steps, --steps"
under_stat "$WIDE/moved" wide_moved
row "the end on another CPU" "$cost" "BPF, hash" "$hash"
for probes in 2 8; do
	with_probes "$probes"
	row "$probes probes" "$cost" "$probes x BPF, task storage" "$((probes * ${task_storage%.*}))"
done
