# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2119
# runs-on: debug
# An interval across a suspend.
. "$TOP/tests/vm/core/lib.sh"

teardown() {
	echo none >/sys/power/pm_test
}

# The kernel goes as far as stopping its clocks, waits, and comes back by itself.
test_an_interval_across_a_suspend_is_abandoned() {
	measure
	echo core >/sys/power/pm_test
	set_param suspend pm_test_delay 2
	fire start
	echo deep >/sys/power/mem_sleep
	echo mem >/sys/power/state
	fire end
	fire pair
	accounts core_op started=2 count=1 clock=1
}
