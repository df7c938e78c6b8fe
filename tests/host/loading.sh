# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034
# What a kernel that guards itself does to marker.ko. No guard can be lifted again, so
# this has a guest of its own.
TIME_LIMIT=400

test_each_guard_is_named() {
	"$TOP/scripts/vm" -b nothing -c 1 bash -ec '
		. "$TOP/tests/lib.sh"; . "$TOP/tests/vm/lib.sh"; . "$TOP/tests/command.sh"
		cd /tmp
		setup
		mount -t securityfs securityfs /sys/kernel/security
		echo integrity >/sys/kernel/security/lockdown
		kmark stat cmd_read --json -o out -- "${FIRE[@]}" "read 3 1 0 2"
		assert_json out cmd_read ".count == 2"
		echo confidentiality >/sys/kernel/security/lockdown
		explains 1 "lockdown forbids tracing" kmark stat cmd_read --duration 10ms

		unload marker
		explains 1 "under lockdown" kmark list
		assert_contains "$err" "mokutil --import"
		echo 1 >/sys/module/module/parameters/sig_enforce
		explains 1 "under Secure Boot or module.sig_enforce" kmark list
		assert_contains "$err" "mokutil --import"'
}
