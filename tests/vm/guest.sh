# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12 6.12/icount debug
# The guest is as the other tests expect it.

test_clocksource_is_the_cpus_counter() {
	assert_matches "$(</sys/devices/system/clocksource/clocksource0/current_clocksource)" \
		'^(tsc|arch_sys_counter)$'
}

test_scratch_disk_is_there() {
	assert_equal "$(</sys/block/vda/size)" $((64 * 2048))
}

test_a_module_is_left_loaded() {
	load vm_fault
	assert_equal "$(our_modules)" vm_fault
}

test_the_next_test_finds_none() {
	assert_equal "$(our_modules)" ""
}
