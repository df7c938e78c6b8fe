# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# kmark and bpftrace time the same requests.
. "$TOP/tests/loop/lib.sh"

# bpftrace's interval encloses ours, by some thousands of instructions.
# Ours is read from a histogram that is good to 1/32.
test_percentiles_agree() {
	BPFTRACE_MAP_KEYS_MAX=8192 kmark stat loop_rq --by dev --json -o out -- \
		bpftrace -f json -o "$RESULTS/peer" -c "$(command -v fio) ${FIO[*]:1}" "$TOP/tests/loop/requests.bt"
	jq -c --slurpfile peer "$RESULTS/peer" '.groups[] | . as $ours |
		[$peer[].data["@ns"] // {} | to_entries[] | select("loop" + .key[:1] == $ours.key.dev).value] | sort |
		. as $ns | (50, 90, 99) | {name: $ours.key.dev, percentile: ., count: $ours.count,
			peer_count: ($ns | length), ns: $ours["p\(.)_ns"],
			peer_ns: $ns[($ns | length) * . / 100 | ceil - 1]}' out >"$RESULTS/percentiles"
	for dev in loop0 loop1; do
		assert_json "$RESULTS/percentiles" $dev '.count == .peer_count and .count > 1500 and
			.ns <= .peer_ns * 33 / 32 and .ns >= (.peer_ns - 20000) * 31 / 32'
	done
}
