# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Markers that nothing is attached to

load marker
load bench_marker
load bench_peer

time_subject "$PEER/event"
tracepoint=$cost
time_subject "$MARKER/event"
row "a marker" "$cost" "a tracepoint" "$tracepoint" "<= 1 instructions"

time_subject "$PEER/pair"
tracepoints=$cost
for subject in pair plain_pair scope keyed_pair; do
	time_subject "$MARKER/$subject"
	row "a ${subject/_/ }" "$cost" "two tracepoints" "$tracepoints" "<= 6 instructions"
done

objdump -dr "$BUILD/tests/bench/modules/bench_marker.ko" >code
assert_contains "$(<code)" "<subject_plain_pair>:"
row "functions that got a stack canary (count)" \
	"$(awk '/>:$/ { name = $2 } name ~ /subject_/ && /__stack_chk_fail/ { n++ } END { print n + 0 }' code)" \
	"" "" "<= 0"
