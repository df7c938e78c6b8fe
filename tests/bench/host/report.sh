#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kmark report beside trace-cmd report. A guest makes the recording, and the host reads it.
set -euo pipefail
. "$(dirname "$0")/../../../scripts/lib.sh"

EVENTS=1000000
kmark=$TOP/build/bin/kmark
dir=$TOP/build/bench-report

# The least CPU time of three runs, in milliseconds.
best_time() {
	local TIMEFORMAT='%U %S'

	for _ in 1 2 3; do
		{ time "$@" "$dir/trace.dat" >/dev/null 2>&3; } 3>&2 2>&1
	done | mawk '{ printf "%d\n", ($1 + $2) * 1000 }' | sort -n | sed -n 1p
}

# shellcheck disable=SC2016
"$TOP/scripts/vm" -k "$KERNEL" -b tests -t 600 -r "$dir" bash -ec '
	modprobe marker
	modprobe report_load
	kmark record "rp_*" -o /tmp/trace.dat --buffer-kb 65536 -- \
		sh -c "echo $0 >/sys/module/report_load/parameters/flood" 2>/dev/null
	dd if=/tmp/trace.dat of="$RESULTS/trace.dat" bs=1M status=none' $((EVENTS / 2))
"$kmark" report --summary --json "$dir/trace.dat" |
	jq -e "select(.type == \"recording\") | .events == $EVENTS and .lost == 0" >/dev/null ||
	die "the recording does not hold $EVENTS events"

echo "A recording of a million events, on the host"
peer=$(best_time trace-cmd report)
for form in '' --summary --folded --html; do
	own=$(best_time "$kmark" report $form)
	printf 'kmark report %s\t%s\ttrace-cmd report\t%s\twithin 1x\n' "$form" "$own" "$peer"
done
for form in --json --perfetto; do
	own=$(best_time "$kmark" report $form)
	printf 'kmark report %s\t%s\ttrace-cmd report\t%s\t\n' "$form" "$own" "$peer"
done
