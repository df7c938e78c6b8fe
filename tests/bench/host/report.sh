#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kmark report beside trace-cmd report. A guest makes the recordings, and the host reads them.
set -euo pipefail
. "$(dirname "$0")/../../../scripts/lib.sh"

kmark=$TOP/build/bin/kmark
dir=$TOP/build/bench-report
declare -A ms mib

# measure NAME COMMAND...: the CPU time and the peak memory of the quickest of three runs.
measure() {
	for _ in 1 2 3; do
		/usr/bin/time -f '%U %S %M' -o /dev/fd/3 "${@:2}" 3>&1 >/dev/null
	done | mawk '{ printf "%d %d\n", ($1 + $2) * 1000, $3 / 1024 }' | sort -n >"$dir/runs"
	read -r "ms[$1]" "mib[$1]" <"$dir/runs"
}

row() {
	printf '%s\t%s\t%s\t%s\t%s\n' "$@"
}

# Each write fires a million events, which fit a CPU's buffer twice over.
# shellcheck disable=SC2016
"$TOP/scripts/vm" -k "$KERNEL" -b tests -t 1800 -q -m -q 3G -r "$dir" bash -ec '
	modprobe marker
	modprobe report_load
	for millions in 1 10; do
		kmark record "rp_*" -o /tmp/trace.dat --buffer-kb 131072 -- sh -c "
			for _ in \$(seq $millions); do
				echo 500000 >/sys/module/report_load/parameters/flood
			done" 2>/tmp/log || { cat /tmp/log >&2; exit 1; }
		dd if=/tmp/trace.dat of="$RESULTS/$millions.dat" bs=1M status=none
	done'

forms=(text --json --perfetto --summary --folded --html)
for millions in 1 10; do
	file=$dir/$millions.dat
	"$kmark" report --summary --json "$file" |
		jq -e "select(.type == \"recording\") | .events == ${millions}e6 and .lost == 0" >/dev/null ||
		die "$file does not hold $millions million events"

	echo "A recording of $millions million events, on the host"
	measure "trace-cmd $millions" trace-cmd report "$file"
	for form in "${forms[@]}"; do
		# shellcheck disable=SC2086
		measure "$form $millions" "$kmark" report ${form#text} "$file"
		row "kmark report, $form" "${ms[$form $millions]}" "trace-cmd report" \
			"${ms[trace-cmd $millions]}" "within 1x"
	done
	trace-cmd convert --file-version 7 --compression zstd -i "$file" -o "$dir/zstd.dat" >/dev/null 2>&1
	measure "compressed $millions" "$kmark" report --summary "$dir/zstd.dat"
done
rm "$dir"/{10,zstd}.dat

echo "Ten million events beside one million; 'compressed' is --summary of a zstd file"
for form in "${forms[@]}" compressed; do
	row "$form, CPU time" "${ms[$form 10]}" "a million" "${ms[$form 1]}" "within 12x"
	row "$form, peak memory (MiB)" "${mib[$form 10]}" "a million" "${mib[$form 1]}" "within 1.5x"
done
row "trace-cmd report, peak memory (MiB)" "${mib[trace-cmd 10]}" "a million" "${mib[trace-cmd 1]}" ""
