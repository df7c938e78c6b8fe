# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A start that never ends, under kmark stat

leaked=20000

load marker
load bench_marker
under_kmark "$MARKER/start" '' stat bench_pair
assert_json result bench_pair ".started == $calls and .open == $calls"
empty=$cost

unload marker
load marker
under_kmark "$MARKER/start" "echo $leaked >$MARKER/start" stat bench_pair
assert_json result bench_pair ".started == $leaked + $calls and .open < $leaked and
	.started == .open + .dropped + .abandoned"
row "in a full table" "$cost" "in an empty one" "$empty" "within 3x"
