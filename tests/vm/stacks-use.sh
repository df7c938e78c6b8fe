# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154

# shellcheck source=tests/stacks.sh
. "$TOP/tests/stacks.sh"

# shellcheck disable=SC2034
TIME_LIMIT=300

teardown() {
	! mountpoint -q /mnt/disk || umount /mnt/disk
}

reads_of_vda() {
	local name reads

	while read -r _ _ name reads _; do
		[ "$name" != vda ] || echo "$reads"
	done </proc/diskstats
}

test_only_the_uncached_reader_is_blamed() {
	local before

	modprobe -a crc32c_generic ext4 || skip "this kernel has no ext4"
	mkdir -p /mnt/disk
	mkfs.ext4 -qF -b 4096 -O ^has_journal -E lazy_itable_init=0,nodiscard /dev/vda 8M
	mount -o no_prefetch_block_bitmaps /dev/vda /mnt/disk
	printf '%4096s' '' | tee /mnt/disk/cached >/mnt/disk/uncached
	sync
	load blk_markers
	before=$(reads_of_vda)
	expect 0 kmark stacks blk_read --folded -- blk_readers 200 /mnt/disk/{,un}cached
	assert_equal $(($(reads_of_vda) - before)) 200
	assert_weight 200 'blk_readers;_start;*;main;read_uncached;*;ext4_file_read_iter ?ext4?;*;blk_read'
	assert_weight 200 '*'
	assert_equal "$err" ''
}

test_the_sample_interpreter() {
	load blk_markers
	expect 0 kmark stacks blk_read --top 5 -- \
		env LD_PRELOAD="$PROGRAMS/../lib/libkmark-stack.so" toy "$TOP/samples/user/disk.toy"
	assert_contains "$out" $'  script  fetch disk.toy:5\n  script  load_index disk.toy:8\n  script  main disk.toy:15\n  task    toy'
	assert_contains "$out" 'load_pages disk.toy:12'
	toy "$TOP/samples/user/disk.toy"
}

test_javascript_functions_are_named() {
	needs_program node
	cat >script.js <<-'EOF'
		const fs = require("fs");
		function saveOrder() { fs.writeFileSync("/sys/module/stk_load/parameters/run", "hits 1"); }
		function checkOut() { saveOrder(); }
		checkOut();
	EOF
	expect 0 kmark stacks stk_hit --folded -- \
		node --perf-basic-prof --interpreted-frames-native-stack script.js
	assert_weight 1 'node;*checkOut *;*saveOrder *;*;vfs_write;*;stk_hit'
}

test_running_processes_and_broken_helpers() {
	local early plain

	stk_runtime early &
	early=$!
	stk_user catch stop 'hits 1' &
	plain=$!
	wait_until is_stopped $early
	wait_until is_stopped $plain
	expect 0 kmark stacks stk_hit --folded -- bash -c "
		stk_runtime hang &
		until [ -e hanging ]; do sleep 0.1; done
		stk_runtime crash; echo \$? >crashed
		stk_runtime trap; echo \$? >trapped
		kill -CONT $early $plain
		while [ -e /proc/$early/exe ] || [ -e /proc/$plain/exe ]; do sleep 0.1; done"
	wait $early
	wait $plain
	assert_weight 1 'stk_runtime;early;_start;*'
	assert_weight 1 'stk_user;_start;*;outer;inner;*'
	assert_weight 2 'stk_runtime;_start;*'
	assert_contains "$err" '2 stacks not described'
	assert_equal "$(<crashed) $(<trapped)" '139 133'
}

test_a_poked_thread_sleeps_on_after_the_measurement() {
	expect 0 kmark stacks stk_hit --folded -- bash -c '
		stk_runtime sleep >/dev/null 2>&1 &
		echo $! >sleeper
		until grep -q msleep /proc/$!/wchan; do [ -e /proc/$!/exe ] || exit; sleep 0.1; done'
	assert_weight 1 'stk_runtime;_start;*'
	# Where perf holds the poke back, it may hold marker.ko with it.
	[[ $KERNEL != 6.1 ]] || unload marker
	assert_contains "$(<"/proc/$(<sleeper)/wchan")" msleep
	kill "$(<sleeper)"
	wait_until test ! -e "/proc/$(<sleeper)/exe"
	[[ $KERNEL == 6.1 ]] || wait_until rmmod marker
}

test_lost_samples_are_counted_in_their_own_session() {
	expect 0 kmark stacks stk_pair --by-time --html -o page.html -- \
		kmark stacks stk_hit --json --buffer-kb 128 -- sh -c \
		'kill -STOP $PPID; stk_user "hits 100" "pair 1"; kill -CONT $PPID'
	assert_result '.summary | .lost > 50 and .count > 0 and .count + .lost == 100'
	assert_contains "$err" 'samples lost; raise --buffer-kb'
	assert_contains "$(<page.html)" 'stk_pair [stk_load]'
	assert_lacks "$(<page.html)" stk_hits
}

test_the_command_keeps_its_limit_of_open_files() {
	load blk_markers
	ulimit -Sn 1000
	expect 0 kmark stacks blk_read -- bash -c 'ulimit -Sn'
	assert_equal "$out" 1000
}

test_mistakes() {
	explains 2 "has a field 'lft'" kmark stacks stk_hit --where 'lft > 1' -- true
	explains 2 'do not go together' kmark stacks stk_hit --json --folded
	explains 2 'at most 60' kmark stacks stk_hit --stack-kb 64
	explains 0 'events have no duration' kmark stacks stk_hit --over 1ms -- stk_user 'hits 1'
	explains 1 stk_hit kmark stacks stk_hti -- true
}

test_a_policy_against_perf_is_named() {
	grep -q ^Seccomp: /proc/self/status || skip 'this kernel has no seccomp'
	explains 1 'allow perf_event_open' stk_no_perf kmark stacks stk_hit -- true
}
