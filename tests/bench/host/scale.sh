#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Thousands of markers. Their modules take a while to compile, so only this group builds them.
set -euo pipefail
. "$(dirname "$0")/../../../scripts/lib.sh"

dir=$TOP/build/bench-scale

# generate COUNT: half are events, and half intervals.
generate() {
	local i

	echo '#include <linux/marker.h>'
	echo '#include <linux/module.h>'
	for ((i = 0; i < $1 / 2; i++)); do
		((i % 50)) || echo "static void __used fire$i(int n) {"
		echo "trace_mark(m$1_event$i, \"n %d\", n);"
		echo "trace_mark_end(m$1_pair$i, trace_mark_start(m$1_pair$i, \"n %d\", n), MARK_NOARGS);"
		(((i + 1) % 50)) || echo '}'
	done
	echo 'MODULE_DESCRIPTION("Many markers"); MODULE_LICENSE("GPL");'
}

mkdir -p "$dir"
for count in 1000 10000; do
	[ "$dir/many$count.c" -nt "$0" ] || generate "$count" >"$dir/many$count.c"
done
# shellcheck disable=SC2016
"$TOP/scripts/vm" -k "$KERNEL" -m icount -b bench -t 1200 -M "$dir" \
	bash -c '"$TOP/tests/bench/execute" tests/bench/scale/*.sh'
