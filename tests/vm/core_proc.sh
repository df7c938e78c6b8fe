# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2119
# runs-on: 6.12
# /proc/marker with cat and echo alone, and the samples.
. "$TOP/tests/vm/core/lib.sh"

test_markers_and_prefixes() {
	load -a marker core_fire core_init core_stray ds_sample
	control enable core_op
	expect markers 'site name=core_op kind=start' point=core_op_start 'module="core_fire"' \
		'format="id %ld len %ld"' fields=id:s64,len:s64
	expect markers 'site name=core_key kind=start' keyed=1
	expect markers 'site name=core_op kind=step point=core_op_a' step=a
	expect markers 'probe name=core_op' 'probe="stat"' intervals=1
	expect markers 'probe name=core_event' 'probe="forgotten"' 'module="core_stray"' intervals=0
	expect markers 'mismatch name=core_hello' 'probe_format="%ld %ld %s"' 'format="fail %d"'
	expect prefixes 'prefix name=core' markers=17 modules=core_fire,core_init
	expect prefixes 'prefix name=ds' modules=ds_sample
}

test_a_saved_script_is_taken_as_it_is() {
	load -a marker core_fire
	printf '\xef\xbb\xbf# mine\r\n\r\n  enable\tcore_op by=id\r\nenable core_event\nenable core_event' >script
	cat script >$PROC/control
	expect control 'enabled pattern="core_op"' 'options="by=id"'
	expect_records control enabled 2
	control disable 'core_e*'
	fire pair
	fire event
	accounts core_op started=1 count=1
	expect_records stat event 0
}

# refused COLUMN CAUSE LINE
refused() {
	! printf '%b\n' "$3" 2>/dev/null >$PROC/control || fail "'$3' was accepted"
	expect control "error column=$1"
	assert_contains "${RECORDS[0]}" "$2"
}

test_bad_lines_change_nothing() {
	local long

	printf -v long '%0128d' 0
	measure
	fire pair
	refused 0 "expected 'enable PATTERN'" 'enabel core_*'
	refused 6 'expected a pattern' enable
	refused 7 'longer than 127' "enable $long"
	refused 1023 'longer than 1023' "enable core_op where id == $long$long$long$long$long$long$long$long"
	refused 9 'NUL byte' 'enable co\0re'
	refused 7 'only letters' "enable 'core_*'"
	refused 12 'has no ]' 'enable core_[a'
	refused 15 'expected by=' 'enable core_op fast'
	refused 21 'at most once' 'enable core_op by=id by=len'
	refused 21 'named twice' 'enable core_op by=id,id'
	refused 32 'at most 4' 'enable core_op by=id,len,ret,pid,cpu'
	refused 22 'from 1 to 16384' 'enable core_op groups=0'
	refused 18 "'lne'; there are: id len ret end_len pid comm cpu cgroup duration_ns" 'enable core_op by=lne'
	refused 24 'is text' 'enable core_event value=name'
	refused 20 'holds bytes' 'enable core_text by=head'
	refused 35 'no unit' 'enable core_op where duration_ns > 5ms'
	refused 21 'no cgroup /nowhere' 'enable core_op where cgroup == /nowhere'
	refused 0 'ask for fewer' 'enable core_op by=id value=len groups=16384'
	refused 7 'disable it first' 'enable core_* steps'
	refused 8 'not an enabled pattern' 'disable ds_*'
	refused 15 'end of the line' 'disable core_* now'
	assert_contains "$(dmesg)" 'control: column 15: expected the end of the line'
	expect_records control enabled 1
	expect_records markers 'probe name=core_op' 1
	accounts core_op started=1 count=1
}

test_a_session_is_private_and_goes_with_its_file() {
	local one two

	load -a marker core_fire
	exec {one}<>$PROC/session {two}<>$PROC/session
	echo 'enable core_event' >&"$one"
	fire event
	echo 'enable core_event' >&"$two"
	fire event
	echo stop >&"$two"
	fire event
	assert_contains "$(cat <&"$one")" 'event name=core_event filtered=0 missed=0 count=3'
	assert_contains "$(cat <&"$two")" 'event name=core_event filtered=0 missed=0 count=1'
	expect_records stat event 0
	assert_fails 'in use' rmmod marker
	exec {one}>&- {two}>&-
	expect_records markers probe 0
	unload marker
}

test_stopping_under_fire_invents_nothing() {
	local round result

	load -a marker core_fire
	fire churn cpu=1 &
	for round in 1 2 3; do
		exec 3<>$PROC/session
		echo 'enable core_churn steps' >&3
		sleep 0.$round
		echo stop >&3
		result=$(cat <&3)
		assert_matches "$result" 'interval name=core_churn .* open=[01] count='
		assert_lacks "$result" 'from=start to=end'
	done
	assert_contains "$result" 'from=start to=a'
}

test_only_an_administrator_gets_in() {
	local files=("$PROC"/{markers,prefixes,control,stat,session,open}) who

	load marker
	for who in --reuid=65534 --bounding-set=-sys_admin; do
		assert_equal "$(setpriv $who cat "${files[@]}" 2>&1 | grep -c 'Permission denied' || true)" 6
		assert_fails 'Permission denied' setpriv $who sh -c "echo 'enable x' >$PROC/control"
	done
	expect_records control enabled 0
}

logged() {
	[[ $(dmesg) =~ $1 ]]
}

test_the_samples() {
	dmesg -C
	load -a ds_probe ds_switches
	control enable 'ds_*'
	load ds_sample
	wait_until logged 'ds_cache_miss: block [0-9]+ of ds0'
	wait_until logged 'ds_read: took [0-9]+ ns and slept [1-9]'
	logged ds_lookup_end
	unload ds_sample

	expect stat 'event name=ds_mount' count=1
	expect stat 'event name=ds_unmount' count=1
	expect stat 'event name=ds_cache_miss'
	accounts ds_io "started=$(figure count)" "count=$(figure count)"
	expect stat 'interval name=ds_lookup'
	accounts ds_read "started=$(figure count)" "count=$(figure count)"
}
