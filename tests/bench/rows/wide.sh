# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Other pairs under kmark stat, each beside the cheapest BPF program for its job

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

# compare WHAT PEER_SUBJECT BPF_OBJECT PARAMETER NAME [OPTION...]
compare() {
	local bpf

	once under_bpf "$PEER/$2" '' "$3"
	bpf=$cost
	under_stat "${@:4}"
	row "$1" "$cost" "BPF, ${3/_/ }" "$bpf"
}

compare "one argument" pair task_storage "$WIDE/one_argument" wide_one
compare "eight arguments" pair task_storage "$WIDE/eight_arguments" wide_eight
compare "a string, which BPF ignores" pair task_storage "$WIDE/string" wide_string
compare "--by the string" string by_string "$WIDE/string" wide_string --by dev
compare "--by pid" pair by_pid "$MARKER/pair" bench_pair --by pid
compare "--value" pair value "$MARKER/pair" bench_pair --value len
compare "two steps, which BPF ignores" pair task_storage "$MARKER/steps" bench_steps
compare "two steps, --steps" steps steps "$MARKER/steps" bench_steps --steps
compare "the end on another CPU" pair hash "$WIDE/moved" wide_moved

once under_bpf "$PEER/pair" '' task_storage
task_storage=$cost
for probes in 2 8; do
	with_probes "$probes"
	row "$probes probes" "$cost" "$probes x BPF, task storage" "$((probes * ${task_storage%.*}))"
done
