# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2317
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

# Whatever would measure until Ctrl-C does so briefly.
kmark() {
	local words=("$1") i

	case $* in
	*' -- dispatcher') words+=(--duration 3s) ;;
	*' -- '* | *--enabled*) ;;
	stat* | slow* | stacks* | trace* | record*) words+=(--duration 0.2s) ;;
	esac
	for ((i = 2; i <= $#; i++)); do
		case ${!i} in
		--duration) i=$((i + 1)) ;;
		/var/lib/*) words+=("$(basename "${!i}")") ;;
		*) words+=("${!i}") ;;
		esac
	done
	command kmark "${words[@]}"
}

# Run the commands among the lines of standard input.
run_lines() {
	local lines line command ran=0

	mapfile -t lines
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

run_page() {
	run_lines < <(indented "$1")
}

# A brief recording may see nothing, and then writes no file.
recorded() {
	kmark record 'ds_*' && [ -s trace.dat ]
}

test_readme() {
	wait_until recorded
	kmark stat ds_read --json -o before.json
	cp before.json after.json
	# shellcheck disable=SC2016
	run_lines < <(sed -n '/^## Questions/,/^## Cost/ { /^|/p }' "$TOP/README.md" | grep -oP '`\Kkmark [^`]+')
}

test_demo() {
	"$TOP/scripts/guest/demo" >out
	assert_matches "$(<out)" 'ds_read +start .*P99.*####'
}

test_markers() {
	local name

	kmark stat 'shape_*' --json -o out -- modprobe shapes
	for name in miss flush read write lookup io; do
		assert_json out "shape_$name" '.count == 1'
	done
	assert_json out shape_read '.cancelled == 1'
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

test_events_in_other_tools() {
	needs_bpftrace
	perf() { command perf "$@" true; }
	trace-cmd() { command trace-cmd "$@" true; }
	bpftrace() { command bpftrace -c /bin/true "$@"; }
	COMMAND='^()((trace-cmd|perf|bpftrace) .*)' run_page events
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
	wait_until recorded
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
