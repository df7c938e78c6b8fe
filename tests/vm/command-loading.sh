# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Mistakes in loading modules; tests/host/loading.sh has those that need a guest to themselves.
. "$TOP/tests/command.sh"

test_an_unsigned_module_is_measured() {
	[ -e /sys/module/module/parameters/sig_enforce ] || skip "this kernel checks no signatures"
	assert_contains "$(</sys/module/cmd_load/taint)" E
	kmark stat cmd_read --json -o out -- "${FIRE[@]}" 'read 3 1 0 2'
	assert_json out cmd_read '.count == 2'
}

test_marker_ko_is_not_installed_for_this_kernel() {
	unload marker
	PATH=/sbin explains 1 "not installed for Linux $(uname -r)" "$(command -v kmark)" list
	assert_contains "$err" 'make install'
}

test_any_other_refusal_is_passed_on() {
	unload marker
	head -c 4096 "$BUILD/marker.ko" >cut.ko
	echo "install marker /sbin/insmod $PWD/cut.ko" >marker.conf
	MODPROBE_OPTIONS="-C $PWD/marker.conf" PATH=/sbin explains 1 'Invalid module format' "$(command -v kmark)" list
	assert_contains "$err" dmesg
}

test_a_probe_module_brings_marker_ko() {
	unload marker
	assert_fails 'Unknown symbol' insmod "$BUILD/samples/ds_probe.ko"
	load ds_probe
	[ -d /proc/marker ]
}
