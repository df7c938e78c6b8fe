# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# The marked driver's counts and paths, and the manual's page about it.
. "$TOP/tests/loop/lib.sh"
. "$TOP/tests/manual.sh"

ALL_ENDED='.started == .count and .unmatched == 0 and .lost_steps == 0'

# The block layer's completed requests, as {"loop0 READ": N, ...}.
kernel_counts() {
	jq -Rn '[inputs | [splits(" +")] | select(.[3] | test("^loop[01]$")) |
		{"\(.[3]) READ": .[4], "\(.[3]) WRITE": .[8], "\(.[3]) DISCARD": .[15], "\(.[3]) FLUSH": .[19]}] |
		add | map_values(tonumber)' /proc/diskstats
}

# counts_since BEFORE: likewise, without the zeroes.
counts_since() {
	kernel_counts | jq -cS --argjson before "$1" 'with_entries(.value -= $before[.key] | select(.value > 0))'
}

# kmark_counts FILE: the same, from kmark stat --by dev,op.
kmark_counts() {
	jq -cS '[.groups[] | {"\(.key.dev) \(.key.op)": .count}] | add' "$1"
}

test_counts_equal_the_kernels() {
	local before

	before=$(kernel_counts)
	kmark stat loop_rq --by dev,op --json -o out -- \
		sh -ec '"$@"; blkdiscard -f -p 64k -l 1M /dev/loop0' - "${FIO[@]}"
	assert_equal "$(kmark_counts out)" "$(counts_since "$before")"
	assert_json out loop_rq "$ALL_ENDED and .count > 3000 and (.groups | length) == 5"
	kmark_counts out >"$RESULTS/counts"
}

# The block layer also counts an empty write for each, which the driver never sees.
test_flushes_equal_the_kernels() {
	local before

	before=$(kernel_counts)
	kmark stat loop_rq --by dev,op --json -o out -- sync /dev/loop1 /dev/loop1 /dev/loop1
	assert_equal "$(kmark_counts out)" '{"loop1 FLUSH":3}'
	assert_contains "$(counts_since "$before")" '"loop1 FLUSH":3,'
}

# The file ends inside the request: it is served in part, requeued, and then fails.
test_a_requeued_request_is_one_interval() {
	local before

	truncate -s 4k /mnt/memory.img
	before=$(kernel_counts)
	kmark stat loop_rq --by dev,op,error --steps --json -o out -- \
		sh -c '! dd if=/dev/loop0 of=/dev/null bs=8k count=1 iflag=direct'
	truncate -s 16M /mnt/memory.img
	assert_equal "$(kmark_counts out)" "$(counts_since "$before")"
	assert_json out loop_rq "$ALL_ENDED"' and .count == 1 and .groups[0].key.error == -5 and
		([.steps[] | {"\(.from) \(.to)": .count}] | add) == {"start worker": 1,
		"worker served": 2, "served requeued": 1, "requeued worker": 1, "served end": 1}'
}

test_a_request_to_an_unbound_device_ends() {
	losetup -d /dev/loop0
	kmark stat loop_rq --by error --steps --json -o out -- sh -c '! sync /dev/loop0'
	assert_json out loop_rq "$ALL_ENDED"' and .count == 1 and .groups[0].key.error == -5 and
		[.steps[] | .from, .to] == ["start", "end"]'
}

worker_has_it() {
	grep -q ' step=worker ' /proc/marker/open
}

test_a_frozen_file_system_shows_as_stuck() {
	kmark enable loop_rq
	fsfreeze -f /mnt/disk
	dd if=/dev/zero of=/dev/loop1 bs=4k seek=5 count=1 oflag=direct &
	wait_until worker_has_it
	kmark open --json >out
	assert_json out loop_rq '.step == "worker" and .args == {dev: "loop1", op: "WRITE", sector: 40, bytes: 4096}'
	fsfreeze -u /mnt/disk
	wait $!
	kmark stat --enabled --json >out
	assert_json out loop_rq "$ALL_ENDED and .count == 1"
}

test_the_manuals_page() {
	local command

	losetup -D
	while read -r -u 3 command; do
		echo "# $command"
		eval "$command"
	done 3< <(typed '#' loop) >"$RESULTS/page"
	assert_same_tables loop "$RESULTS/page"
	assert_matches "$(<"$RESULTS/page")" 'requeued got=4096.*loop_rq start -> worker: '
}
