# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 7.3
# Markers that are linked into the kernel's image: tests/builtin/builtin_markers.c.
. "$TOP/tests/vm/core/lib.sh"

FIRE=/sys/module/builtin_markers/parameters/fire

test_they_are_listed() {
	load marker
	kmark list 'builtin_*' >out
	assert_matches "$(<out)" 'builtin_event +event +vmlinux +[^ ]*builtin_markers.c:[0-9]+ +round %u by %s'
	assert_matches "$(<out)" 'builtin_work +start +vmlinux'
	assert_matches "$(<out)" 'builtin_work +end +vmlinux'
}

test_they_are_counted_and_timed() {
	load marker
	kmark stat 'builtin_*' --json -- sh -c "echo 100 >$FIRE" >out
	assert_json out builtin_event '.count == 100'
	assert_json out builtin_work '.count == 100 and .open == 0 and .dropped == 0'
}

test_sites_in_freed_code_can_be_armed() {
	load marker
	control enable builtin_init
	control enable builtin_exit
	expect stat 'event name=builtin_init' count=0
	expect stat 'event name=builtin_exit' count=0
	control disable '*'
}

test_marker_ko_comes_and_goes() {
	local count

	for count in 3 5; do
		echo 7 >$FIRE
		load marker
		control enable 'builtin_*'
		echo $count >$FIRE
		accounts builtin_work started=$count count=$count
		unload marker
	done
	echo 7 >$FIRE
}
