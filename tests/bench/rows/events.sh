# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Markers recorded as trace events

# recorded PARAMETER EVENTS RECORDS_PER_CALL
recorded() {
	echo "$2" >"$TRACEFS/set_event"
	time_subject "$1"
	: >"$TRACEFS/set_event"
	assert_contains "$(<"$TRACEFS/per_cpu/cpu0/stats")" "entries: $(($3 * calls))"
	: >"$TRACEFS/trace"
}

# under_record PARAMETER NAME
under_record() {
	kmark record "$2" --json -- sh -ec "cat $1 >timing" >result
	read -r cost calls <timing
	assert_contains "$(<result)" "\"events\":$calls,\"lost\":0,"
}

load marker
load bench_marker
load bench_peer

recorded "$PEER/event" 'peer:*' 1
one=$cost
recorded "$PEER/pair" 'peer:*' 2
two=$cost

recorded "$MARKER/event" marker:bench_event 1
row "an event" "$cost" "a TRACE_EVENT" "$one" "within 1.1x"
recorded "$MARKER/pair" marker:bench_pair 1
row "an interval" "$cost" "two TRACE_EVENTs" "$two" "1.4x below"
recorded "$MARKER/keyed_pair" marker:bench_keyed 1
row "a keyed interval" "$cost" "two TRACE_EVENTs" "$two" "1.4x below"

# kmark record uses the mono clock, so its peer does too.
echo mono >"$TRACEFS/trace_clock"
recorded "$PEER/event" 'peer:*' 1
one=$cost
recorded "$PEER/pair" 'peer:*' 2
two=$cost
echo local >"$TRACEFS/trace_clock"

under_record "$MARKER/event" bench_event
row "an event, under kmark record" "$cost" "a TRACE_EVENT" "$one" "within 1.1x"
under_record "$MARKER/pair" bench_pair
row "an interval, under kmark record" "$cost" "two TRACE_EVENTs" "$two" "1.4x below"
