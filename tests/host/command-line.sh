# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The command line, as far as it needs no kernel.
. "$TOP/tests/command.sh"

setup() {
	PATH=$TOP/build/bin:$PATH
}

test_every_command_has_help() {
	local name

	for name in $(kmark --help | awk '/^  [a-z]/ { print $1 }'); do
		assert_contains "$(kmark "$name" --help)" "usage: kmark $name"
	done
	assert_contains "$(kmark help stat)" '--interval TIME'
}

test_slips_get_one_message() {
	explains 2 "did you mean 'stat'?" kmark stats
	explains 2 'did you mean --duration?' kmark stat x --duartion 1s
	explains 2 'has no option -x' kmark stat x -x
	explains 2 '--where needs a value' kmark stat x --where
	explains 2 '--where is given twice' kmark stat x --where a --where b
	explains 2 '--json takes no value' kmark stat x --json=1
	explains 2 'needs a pattern' kmark stat
	explains 2 'put -- before a command' kmark stat x sleep 1
	explains 2 'must follow --' kmark stat x --
	explains 2 'needs one of the units' kmark open --over 5
	explains 2 'the least is 1ms' kmark stat x --interval 0
	explains 2 'whole number' kmark stat x --groups many
	explains 2 'choose text, json or prometheus' kmark stat x --format xml
	explains 2 'at once' kmark stat --enabled --duration 1s
}

test_patterns_are_checked() {
	explains 2 'the limit is 127' kmark list "$(printf 'x%.0s' {1..128})"
	explains 2 "'a\\x0adisable *' is not a pattern" kmark enable $'a\ndisable *'
	explains 2 'is not a pattern' kmark list ''
}

test_a_pattern_that_the_shell_expanded() {
	touch lab.c
	explains 2 "quote it: kmark stat 'lab*'" kmark stat lab*
	touch lab.ko lab_notes
	explains 2 "quote it: kmark enable 'lab*'" kmark enable lab*
}
