# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The manual's command lines run against the samples, and fail only where it shows them failing.
# The tutorial and the loop driver's page have tests of their own.
. "$TOP/tests/manual.sh"

TIME_LIMIT=400
COMMAND='^([#$] )?((kmark|echo|cat|modprobe|mkdir|exec) .*)'
# What needs another machine's programs.
FOREIGN='\<node\> --'

setup() {
	load marker
	load ds_sample
	ln -s "$BUILD/samples/ds_sample.ko" .
	mkdir bin
	printf '#!/bin/sh\nsleep 0.1\n' | tee workload >program
	printf '#!/bin/sh\ncat\n' | tee bin/logger >bin/flamegraph.pl
	chmod +x workload program bin/*
	PATH=$PWD/bin:$PATH
}

# Whatever measures does so briefly, and not until Ctrl-C.
kmark() {
	local words=("$1") duration=0.2s i

	[[ $* != *' -- '* ]] || duration=3s
	[[ ! $1 =~ ^(stat|slow|stacks|trace|record)$ || $* == *--enabled* ]] || words+=(--duration "$duration")
	for ((i = 2; i <= $#; i++)); do
		case ${!i} in
		--duration) i=$((i + 1)) ;;
		/var/lib/*) words+=("$(basename "${!i}")") ;;
		*) words+=("${!i}") ;;
		esac
	done
	command kmark "${words[@]}"
}

run_page() {
	local lines line command ran=0

	mapfile -t lines < <(indented "$1")
	for line in "${!lines[@]}"; do
		[[ ! ${lines[line]} =~ $FOREIGN && ${lines[line]} =~ $COMMAND ]] || continue
		command=${BASH_REMATCH[2]} ran=$((ran + 1))
		echo "$command"
		[[ $command != *insmod* ]] || unload ds_sample
		if [[ ${lines[line + 1]-} == 'kmark: '* ]]; then
			assert_fails "${lines[line + 1]}" eval "$command"
		else
			eval "$command" >/dev/null
		fi
	done
	assert_range "$ran" 1
}

test_questions() {
	run_page questions
}

test_proc() {
	run_page proc
}

test_events() {
	run_page events
}

test_probes_samples_log() {
	dmesg -C
	load ds_fields
	wait_until eval "dmesg | grep -q 'ds_read_end: cached is [01]'"
}

test_slow() {
	load dq_queue
	run_page slow
}

test_report() {
	kmark record 'ds_*'
	run_page report
}

test_stacks() {
	modprobe -a crc32c_generic ext4 || skip "this kernel has no ext4"
	mkfs.ext4 -qF -b 4096 -O ^has_journal -E nodiscard /dev/vda 8M
	mount /dev/vda /mnt
	trap 'umount /mnt' EXIT
	printf '%4096s' '' | tee /mnt/settings >/mnt/records
	sync
	run_page stacks
}
