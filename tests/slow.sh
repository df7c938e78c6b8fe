# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of kmark slow share. tests/modules/slow_load.c lists the jobs.
. "$TOP/tests/command.sh"

# kmark ... -- "${WORK[@]}" JOB...
# shellcheck disable=SC2016,SC2034
WORK=(sh -c 'for job; do printf %s "$job" >/proc/slow_load || exit; done' -)

setup() {
	load marker
	load cmd_load
	load slow_load
}

teardown() {
	[ ! -e /proc/slow_load ] || work release
}

work() {
	local job

	for job; do
		printf %s "$job" >/proc/slow_load
	done
}

# watch FILE ARGUMENT...: start kmark slow, with FILE and FILE.err for its output.
watch() {
	kmark slow "${@:2}" -- sh -c ": >$1.ready; exec sleep 1000" >"$1" 2>"$1.err" &
	watcher=$!
	wait_until attached "$1"
}

attached() {
	kill -0 "$watcher" || fail "kmark slow has ended: $(<"$1.err")"
	[ -e "$1.ready" ]
}

# Ends the command whose pid is in $watcher.
stop_watching() {
	kill "$watcher"
	wait "$watcher" || [ $? = 143 ]
}

# has_lines FILE COUNT
has_lines() {
	local lines

	mapfile lines <"$1"
	[ ${#lines[@]} -ge "$2" ]
}

# assert_all FILE CONDITION: the array of all its objects meets the condition.
assert_all() {
	jq -es "$2" "$1" >/dev/null || fail "'$2' does not hold of:"$'\n'"$(head -c 20000 "$1")"
}
