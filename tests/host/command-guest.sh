# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Tests that need a program that only the host can fetch.
. "$TOP/scripts/apt.sh"

in_guest() {
	"$TOP/scripts/vm" -b nothing -c 1 -r . bash -ec \
		'. "$TOP/tests/vm/lib.sh"; . "$TOP/tests/command.sh"; setup; cd "$RESULTS"; '"$1"
}

# Installing its package would start a server.
fetch_promtool() {
	[ ! -x "$CACHE/promtool" ] || return 0
	update_lists
	unpack prometheus
	install root/usr/bin/promtool "$CACHE/promtool.$$"
	mv "$CACHE/promtool.$$" "$CACHE/promtool"
}

# bounds FILE: those of cmd_read's durations.
bounds() {
	sed -n 's/^kmark_duration_seconds_bucket{name="cmd_read".*le="\(.*\)"}.*/\1/p' "$1"
}

test_promtool_accepts_the_metrics() {
	fetch_promtool
	in_guest '
		kmark stat cmd_read --format prometheus -o idle.prom -- true 2>/dev/null
		kmark enable "cmd_*" --by fd --value len --steps --groups 3 --where "fd != 9"
		kmark enable cmd_note --by text --value delta
		"${FIRE[@]}" "read "{1..5}" 1023 100 2" "read 9 1 0 1" "start 1" "note -5 " \
			"$(printf "note 1 \"a\\\\\n\377")"
		kmark stat --enabled --format prometheus -o busy.prom'
	"$CACHE/promtool" check metrics <idle.prom
	"$CACHE/promtool" check metrics <busy.prom
	assert_equal "$(sed '/^#/d; s/ [^ ]*$//' busy.prom | sort | uniq -d)" ''
	assert_equal "$(bounds idle.prom)" "$(bounds busy.prom)"
	assert_contains "$(bounds busy.prom)" $'0.000001023\n0.000002047'
	grep -q '^kmark_duration_seconds_count{name="cmd_read".* 10$' busy.prom
	grep -q '^kmark_value_bucket{name="cmd_read".*le="511"} 0$' busy.prom
	grep -q '^kmark_value_bucket{name="cmd_read".*le="1023"} 10$' busy.prom
	grep -q '^kmark_untimed_total{name="cmd_read".*cause="filtered"} 1$' busy.prom
	grep -q '^kmark_group_duration_seconds_count{.*other="true"}' busy.prom
}
