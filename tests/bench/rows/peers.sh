# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# The other ways to time an interval, each held to its best known cost

# peer WHAT BEST: over a tenth dearer than that, it is set up wrong.
peer() {
	row "$1" "$cost" "" "" "<= $(($2 * 11 / 10)) instructions"
}

recorded_events() {
	echo 1 >"$TRACEFS/events/peer/enable"
	time_subject "$PEER/pair"
	echo 0 >"$TRACEFS/events/peer/enable"
	assert_contains "$(<"$TRACEFS/per_cpu/cpu0/stats")" "entries: $((2 * calls))"
	: >"$TRACEFS/trace"
}

hist_triggers() {
	local events=$TRACEFS/events i triggers=(
		synthetic_events 'peer_latency u64 ns'
		events/peer/peer_start/trigger 'hist:keys=common_pid:begin=common_timestamp'
		events/peer/peer_end/trigger
		'hist:keys=common_pid:ns=common_timestamp-$begin:onmatch(peer.peer_start).peer_latency($ns)'
		events/synthetic/peer_latency/trigger 'hist:keys=ns.log2'
	)

	for ((i = 0; i < ${#triggers[@]}; i += 2)); do
		echo "${triggers[i + 1]}" >>"$TRACEFS/${triggers[i]}"
	done
	time_subject "$PEER/pair"
	assert_contains "$(<"$events/synthetic/peer_latency/hist")" "Hits: $calls"
	for ((i -= 2; i >= 0; i -= 2)); do
		echo "!${triggers[i + 1]}" >>"$TRACEFS/${triggers[i]}"
	done
	# They leave the global clock behind, which would make later peers dearer.
	echo local >"$TRACEFS/trace_clock"
}

load bench_peer empty_probes=1
time_subject "$PEER/pair"
peer "two tracepoints, an empty probe on each" 34
unload bench_peer

load bench_peer
time_subject "$PEER/pair"
peer "two tracepoints, off" 2
time_subject "$PEER/by_hand"
peer "inline: two clock reads and a histogram" 99
once under_bpf "$PEER/pair" '' task_storage
peer "BPF, task storage" 577
once under_bpf "$PEER/pair" '' hash
peer "BPF, hash" 1209
recorded_events
peer "two TRACE_EVENTs, recorded but not paired" 1224
hist_triggers
peer "hist triggers and a synthetic event" 4259
