# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of the command share. tests/modules/cmd_load.c lists the jobs.

export RUN=/sys/module/cmd_load/parameters/run
# kmark ... -- "${FIRE[@]}" JOB...
# shellcheck disable=SC2016,SC2034
FIRE=(sh -c 'for job; do printf %s "$job" >"$RUN" || exit; done' -)

setup() {
	load marker
	load cmd_load
}

fire() {
	local job

	for job; do
		printf %s "$job" >"$RUN"
	done
}

# place MODULE TEXT: the FILE:LINE of that text in a test module.
place() {
	echo "tests/modules/$1.c:$(sed -n "/$2/=" "$TOP/tests/modules/$1.c")"
}

# has_probes NAME COUNT
has_probes() {
	[ "$(grep -c "^probe name=$1 " /proc/marker/markers)" = "$2" ]
}

# expect STATUS COMMAND...: its output is left in $out and $err.
# shellcheck disable=SC2034
expect() {
	local status=0

	"${@:2}" >stdout 2>stderr || status=$?
	out=$(<stdout) err=$(<stderr)
	[ "$status" = "$1" ] || fail "'${*:2}' gave $status, not $1: $err"
}

# explains STATUS MESSAGE COMMAND...: it prints no table, and that one message.
explains() {
	expect "$1" "${@:3}"
	assert_equal "$out" ''
	assert_contains "$err" "$2"
	assert_lacks "${err#kmark: }" $'\nkmark: '
}
