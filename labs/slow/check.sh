# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154

every_save_ends() {
	kmark stat store_save --json -o out -- cat /proc/store &&
		holds out '.started == 40 and .count == 40'
}

# Medians, which a busy host does not move as it does sums.
steps_follow_the_delay() {
	local variant=0 step

	for step in journaled compressed reserved end; do
		echo $((variant++)) >"/sys/module/$module/parameters/variant"
		kmark stat store_save --where 'len == 4096' --steps --json -o out -- cat /proc/store &&
			holds out ".steps | max_by(.p50_ns) | .to == \"$step\" and .p50_ns > 15e6" || return
	done
}

answer_is_right() {
	[ "$(tr -cd 'A-Za-z_' <"$folder/answer.txt")" = write_journal ]
}

point "every save ends its interval, failed ones too" every_save_ends
point "len and the three steps find the delay, wherever it is" steps_follow_the_delay
point "answer.txt names the slow function" answer_is_right
