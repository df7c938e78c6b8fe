# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# The VM runner and the harness notice what goes wrong.

# vm EXPECTED_STATUS ARGUMENT...
vm() {
	local status=0

	"$TOP/scripts/vm" -b nothing -c 1 "${@:2}" >out 2>err || status=$?
	[ "$status" = "$1" ] || fail "status $status, expected $1:"$'\n'"$(<err)"
}

test_output_status_and_results_come_back() {
	vm 3 -r results bash -c 'sleep 1000 & echo "$1"; echo e >/dev/stderr; echo r >$RESULTS/file; exit 3' \
		- "it's  \$text"
	assert_equal "$(<out)" "it's  \$text"
	assert_equal "$(<err)" e
	assert_equal "$(<results/file)" r
}

test_a_warning_fails() {
	vm 125 modprobe vm_fault warn=1
	assert_contains "$(<err)" "a warning on request"
}

test_an_oops_fails() {
	vm 125 modprobe vm_fault oops=1
	assert_contains "$(<err)" "NULL pointer dereference"
}

test_the_time_limit_holds() {
	vm 124 -t 2 sleep 1000
	assert_contains "$(<err)" "time limit of 2 s"
}

test_every_kind_of_failure_is_counted() {
	sed 's/^ *//' >sample.sh <<-'EOF'
	 TIME_LIMIT=5
	 test_command() { false; true; }
	 test_pipe() { false | true; }
	 test_hang() { sleep 1000; }
	 test_equal() { assert_equal 1 2; }
	 test_range() { assert_range 3 1 2; }
	 test_no_number() { assert_range "" 0; }
	 test_contains() { assert_contains abc d; }
	 test_success() { assert_fails "" true; }
	 test_message() { assert_fails why false; }
	 test_json() { echo '{"name":"a","n":1}' >f; assert_json f a '.n == 2'; }
	 test_no_json() { echo '{"name":"a"}' >f; assert_json f b true; }
	 test_good() { assert_range 2 1 2; }
	EOF
	"$TOP/tests/execute" sample.sh >out
	assert_equal "$(grep -c '^not ok' out)" 11
	assert_equal "$(grep '^ok' out)" "ok sample:good"
}

test_a_users_module_is_built_and_loads() {
	sed 's/^ *//' >my_lab.c <<-'EOF'
	 #include <linux/marker.h>
	 #include <linux/module.h>
	 static int __init lab_init(void) { trace_mark(lab_hello, MARK_NOARGS); return 0; }
	 module_init(lab_init);
	 MODULE_DESCRIPTION("A user's own");
	 MODULE_LICENSE("GPL");
	EOF
	vm 0 -b tests -M my_lab.c bash -c 'modprobe marker && modprobe my_lab && cat /proc/marker/markers'
	assert_contains "$(<out)" 'module="my_lab" file="my_lab.c" line=3'
}
