# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12 6.12/icount debug
# Tasks, interrupts and NMIs pair intervals on both CPUs while probes come and go.
. "$TOP/tests/vm/core/lib.sh"

setup() {
	echo 1 >/sys/kernel/rcu_expedited
}

teardown() {
	echo 0 >/sys/kernel/rcu_expedited
}

# Set FIRED and CHECKED to numbers of intervals. Each context must have had its share.
stress() {
	local tasks interrupts nmis wrong

	set_param core_stress run 20
	read -r tasks interrupts nmis CHECKED wrong </sys/module/core_stress/parameters/run
	FIRED=$((tasks + interrupts + nmis))
	assert_equal "$wrong" 0
	assert_range "$tasks" 100
	assert_range "$interrupts" 10
	assert_range "$nmis" 2
}

test_under_a_probe_that_checks_every_end() {
	load core_stress
	stress
	assert_equal "$CHECKED" $FIRED
}

# Between the visits of other probes stat is alone, and so has its inlined handlers.
test_under_stat() {
	local options name count sum

	for options in '' 'by=cpu,comm steps'; do
		load core_stress check=0
		control enable 'stress_*' "$options"
		stress
		sum=0
		for name in stress_cookie stress_key; do
			expect stat "interval name=$name"
			count=$(figure count)
			accounts $name started="$count" count="$count"
			sum=$((sum + count))
		done
		assert_equal $sum $FIRED
		control disable '*'
		unload core_stress
	done
}
