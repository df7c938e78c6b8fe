# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A short, seeded run of each fuzzer. `make fuzz` runs them for longer.

fuzz() {
	"$TOP/tests/fuzz/run" "$1" -seed=1 -runs=50000 2>log || fail "$(tail -n 40 log)"
	assert_contains "$(<log)" "Done 50000 runs"
}

test_formats() {
	fuzz format
}

test_control_lines_and_filters() {
	fuzz control
}

test_durations() {
	fuzz duration
}
