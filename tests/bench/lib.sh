# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the files in rows/ have, besides the helpers of tests in a guest.
# A measurement leaves its figure in $cost, and the calls it made in $calls.

MARKER=/sys/module/bench_marker/parameters
PEER=/sys/module/bench_peer/parameters

# row WHAT FIGURE [BESIDE ITS_FIGURE [TARGET]]
# TARGET is "<= N", "Nx below" or "within Nx". One that ends in "instructions" is
# left out where the figures are nanoseconds.
row() {
	local target=${5-}

	[[ $target != *instructions || $VM_MODE == icount ]] || target=
	printf '%s\t%s\t%s\t%s\t%s\n' "$1" "$2" "${3-}" "${4-}" "${target% instructions}" >&3
}

# time_subject PARAMETER
time_subject() {
	cat "$1" >timing
	read -r cost calls <timing
}

# under_kmark PARAMETER FIRST KMARK_ARGUMENT...
# Time a subject under that kmark command, after the shell command FIRST. The JSON is in "result".
under_kmark() {
	kmark "${@:3}" --json -o result -- sh -ec "${2:-:}; cat $1 >timing"
	read -r cost calls <timing
}

# under_stat PARAMETER NAME [OPTION...]: the same for kmark stat, which must count every call.
under_stat() {
	under_kmark "$1" '' stat "${@:2}"
	assert_json result "$2" ".count == $calls and (.started // .count) == .count"
}

# under_bpf PARAMETER FIRST OBJECT: the BPF program must count every call.
under_bpf() {
	local counted

	counted=$(with_bpf "$TOP/build/bpf/$3.o" "${2:-:} && cat $1 >timing")
	read -r cost calls <timing
	assert_equal "$counted" "$calls"
}

# once COMMAND...: a measurement that several groups need.
once() {
	local key="$*" memo

	memo=/tmp/once-${key//[^a-z0-9]/-}
	if [ ! -e "$memo" ]; then
		"$@"
		echo "$cost" >"$memo"
	fi
	cost=$(<"$memo")
}

# stepped NAME PARAMETER WRAPPER...
# Have the host single-step a subject. WRAPPER gets a shell command as its last argument.
# Sets $executed, $locked, $clock_reads and $shared_lines.
stepped() {
	local request=$RESULTS/$1

	{
		echo "$(<"${2%/*}/step_address")"
		for module in $(our_modules); do
			echo "$(find "$BUILD/root" -name "$module.ko") $(<"/sys/module/$module/sections/.text")"
		done
	} >"$request.new"
	"${@:3}" "mv $request.new $request.request; until [ -e $request.armed ]; do sleep 0.1; done;
		echo step >$2" >/dev/null
	wait_until test -e "$request.counts"
	read -r executed locked clock_reads shared_lines <"$request.counts" || fail "gdb failed"
}
