# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Many markers and many open intervals (a guest's millisecond is a million instructions, or a wait)

declare -A took
ulimit -n 8192

# clock NAME COMMAND...
clock() {
	local begin=${EPOCHREALTIME/./}

	"${@:2}" >out
	took[$1]=$(((${EPOCHREALTIME/./} - begin) / 1000))
}

control() {
	echo "$1" >/proc/marker/control
}

set_events() {
	echo "$1" >"$TRACEFS/events/marker/enable"
}

percpu_kib() {
	awk '/^Percpu:/ { print $2 }' /proc/meminfo
}

grace_periods() {
	grep -c 'synchronize_rcu.* <-' "$TRACEFS/trace"
}

for count in 1000 10000; do
	load marker
	clock "load $count" load "many$count"
	before=$(percpu_kib)
	clock "attach $count" control 'enable m*'
	kib=$(($(percpu_kib) - before))
	clock "list $count" kmark list
	clock "stat $count" kmark stat --enabled --json
	assert_equal "$(wc -l <out)" "$count"
	clock "detach $count" control 'disable m*'

	echo synchronize_rcu synchronize_rcu_expedited >"$TRACEFS/set_ftrace_filter"
	echo $BASHPID >"$TRACEFS/set_ftrace_pid"
	echo function >"$TRACEFS/current_tracer"
	control 'enable m*'
	control 'disable m*'
	echo 0 >"$TRACEFS/tracing_on"
	row "grace periods, $count markers (count)" "$(grace_periods)" "" "" "<= 1"
	echo nop >"$TRACEFS/current_tracer"
	echo 1 >"$TRACEFS/tracing_on"

	clock "tracefs on $count" set_events 1
	clock "tracefs off $count" set_events 0
	load bench_marker
	for command in trace record; do
		clock "kmark $command $count" kmark "$command" '*' --steps -- sh -c "echo 1 >$MARKER/start" 2>notes
		[ $command = trace ] || kmark report >out 2>notes
		assert_contains "$(<out)" bench_pair_start
	done
	unload bench_marker
	clock "unload $count" unload "many$count" marker
done
for job in load attach list stat detach "tracefs "{on,off} "kmark "{trace,record} unload; do
	row "$job, 10,000 markers" "${took[$job 10000]}" "1,000 markers" "${took[$job 1000]}" "within 12x"
done
row "stat's memory, a CPU and interval (bytes)" $((kib * 1024 / $(nproc --all) / 5000))

# bpftrace's time to start with one tracepoint is not held against it.
load marker
load many1000
clock one bpftrace -e 'tracepoint:marker:m1000_event0 { @ = count(); }' -c /bin/true
clock all env BPFTRACE_MAX_PROBES=1001 BPFTRACE_MAX_BPF_PROGS=1001 \
	bpftrace -e 'tracepoint:marker:m1000_* { @ = count(); }' -c /bin/true
assert_contains "$(<out)" "Attaching 1000 probes"
clock kmark kmark stat 'm1000_*' -- /bin/true
row "kmark stat on 1,000, start to exit" "${took[kmark]}" "bpftrace" $((took[all] - took[one])) "10x below"
unload many1000 marker

for count in 10000 100000; do
	load marker slots=131072
	load bench_marker
	control 'enable bench_pair'
	echo "$count" >"$MARKER/start"
	clock "open $count" kmark open --json
	assert_equal "$(wc -l <out)" "$count"
	unload bench_marker marker
done
row "kmark open, 100,000 intervals" "${took[open 100000]}" "10,000" "${took[open 10000]}" "within 12x"
