# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# One marker with one probe

load bench_peer empty_probes=1
time_subject "$PEER/event"
tracepoint=$cost

load bench_marker
load bench_probe
assert_contains "$(</proc/marker/markers)" 'probe name=bench_event'
time_subject "$MARKER/event"
row "an empty probe" "$cost" "the same on a tracepoint" "$tracepoint" "<= 40 instructions"
unload bench_probe

under_stat "$MARKER/event" bench_event
row "counted by kmark stat" "$cost"
