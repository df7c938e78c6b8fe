# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2094,SC2154

parameters=/sys/module/$module/parameters
taskset -pc 0 $$ >/dev/null

# Run the tellers until they finish, or take no lock in five turns on our CPU.
# What is then open is left in the file "open", and the result in "books".
run_tellers() {
	local idle=0 seen=''

	cat /proc/bank >books &
	until [ -s books ] || grep -qsx teller1 /proc/[0-9]*/comm; do
		sleep 0.1
	done
	while [[ ! -s books && $idle -lt 5 ]]; do
		sleep 0.1
		[ "$seen" = "$(<"$parameters/progress")" ] && idle=$((idle + 1)) || idle=0
		seen=$(<"$parameters/progress")
	done
	[ -s books ] || { kmark open bank_transfer --json >open; kill $!; }
	wait $!
}

tellers_finish() {
	run_tellers || { echo "they hang" && return 1; }
	grep -x 'the books balance' books || { cat books && return 1; }
}

transfers_are_marked() {
	kmark stat --enabled --json >out &&
		holds out '.started == 300 and .count == 300 and
			([.steps[].to] | sort) == ["both_locked", "end", "one_locked"]'
}

open_shows_who_waits() {
	echo 1 >"$parameters/jammed"
	rm -f books open
	run_tellers
	jq -s . open >out && holds out 'length == 2 and all(.args | has("from") and has("to"))'
}

kmark enable bank_transfer --steps 2>/dev/null
point "the tellers finish, and the books balance" tellers_finish
point "all 300 transfers are marked, with both steps" transfers_are_marked
point "kmark open shows who waits for a lock, with from and to" open_shows_who_waits
