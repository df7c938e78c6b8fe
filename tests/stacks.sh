# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tests of kmark stacks share. tests/modules/stk_load.c lists the jobs.

# shellcheck source=tests/command.sh
. "$TOP/tests/command.sh"

setup() {
	load marker
	load stk_load
}

# assert_weight EXPECTED PATTERN: what the folded stacks in $out that match weigh in all.
assert_weight() {
	local line sum=0

	while read -r line; do
		# shellcheck disable=SC2053
		[[ ${line% *} != $2 ]] || sum=$((sum + ${line##* }))
	done <<<"$out"
	[ "$sum" = "$1" ] || fail "'$2' weighs $sum, not $1, in:"$'\n'"$out"
}

# assert_result CONDITION: on the JSON in $out, as .stacks and .summary.
assert_result() {
	jq -es "{stacks: .[:-1], summary: .[-1]} | $1" <<<"$out" >/dev/null ||
		fail "'$1' is false of:"$'\n'"$out"
}

is_stopped() {
	[[ $(<"/proc/$1/stat") == *') T '* ]]
}
