# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034,SC2094
# Type what Documentation/tutorial.rst says, from after the clone.
. "$TOP/tests/manual.sh"

TIME_LIMIT=600

test_the_commands_give_what_it_shows() {
	local home=$PWD

	typed '$' tutorial >on-host
	typed '#' tutorial >in-guest
	{
		wait_until grep -qs 'vm:.*# ' out
		echo "bash -e /run/host$home/in-guest; echo status \$?; exit"
		wait_until grep -q 'status [0-9]' out
	} | {
		(cd "$TOP" && HOME=$home KMARK_CACHE=$CACHE bash -e "$home/on-host") 2>&1 ||
			echo "vm: # status 1"
	} | tee out
	assert_contains "$(<out)" 'status 0'
	assert_same_tables tutorial out
	assert_matches "$(<out)" 'mine_work +10 .*####.*mine_probe: cat finished 10 items'
}
