# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2034
# Each lab's check passes on its solution, and fails on its starting code.

TIME_LIMIT=3600

# verdicts MODULE: what the guest printed for it.
verdicts() {
	sed -n "s/^$1: //p" out
}

# All six in one guest, under names of their own.
test_solutions_pass_and_starting_code_fails() {
	local lab version scene

	mkdir modules
	for lab in slow hang overlap; do
		for version in start solution; do
			printf '#include "%s"\n' "$TOP/labs/$lab/$version"/*.c >"modules/${lab}_$version.c"
		done
	done
	"$TOP/scripts/vm" -t 1800 -b samples -M modules bash -c '
		for module in {slow,hang,overlap}_{start,solution}; do
			{
				"$TOP/labs/grade" "${module%_*}" $module "$TOP/labs/${module/_//}"
				echo "status $?"
			} | sed "s/^/$module: /"
		done
		modprobe overlap_start use_lock=1
		sed "s/^/locked: /" /proc/stopwatch' | tee out

	assert_contains "$(verdicts slow_solution)" $'3 of 3 points\nstatus 0'
	assert_contains "$(verdicts hang_solution)" $'3 of 3 points\nstatus 0'
	assert_contains "$(verdicts overlap_solution)" $'5 of 5 points\nstatus 0'
	assert_contains "$(verdicts slow_start)" $'0 of 3 points\nstatus 1'
	assert_matches "$(verdicts hang_start)" $'they hang.*0 of 3 points\nstatus 1'
	assert_contains "$(verdicts overlap_start)" $'2 of 5 points\nstatus 1'
	for scene in smp preemption detach; do
		assert_contains "$(verdicts overlap_start)" "FAIL  $scene"
		assert_matches "$(verdicts locked)" "$scene +a job spun"
	done
}
