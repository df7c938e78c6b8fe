# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kmark report on fresh recordings. The rest is tested on the host.

setup() {
	load marker
	load report_load
}

test_a_programs_lines_join_the_kernels_intervals() {
	kmark record 'rp_*' --trace-marker -- "$TOP/tests/data/report-workload" /sys/kernel/tracing/trace_marker
	unload report_load marker
	kmark report --folded --by-count >out
	# With no starts recorded, only the intervals' places are certain.
	grep -v 'rp_hit\|rp_ack' out | diff - <(cat <<-'EOF'
		[hardirq];rp_irq 20
		job;main 1
		job;main;load\x3b<b> 1
		job;main;load\x3b<b>;rp_outer 20
		job;main;load\x3b<b>;rp_outer;rp_inner 40
		job;main;rp_second 1
		job;rp_first 1
	EOF
	)
	assert_lacks "$(</sys/kernel/tracing/trace)" 'B|'
	assert_lacks "$(</proc/mounts)" trace_marker
}

test_what_the_recorder_lost_is_reported() {
	kmark record 'rp_*' --buffer-kb 8 --json -- \
		sh -c "kill -STOP \$PPID; echo 5000 >/sys/module/report_load/parameters/flood; kill -CONT \$PPID" >recorded
	kmark report --summary --json >out 2>err
	assert_equal "$(jq -c 'select(.type == "recording") | [.lost > 0, .events + .lost, .lost_more]' out)" \
		'[true,10000,false]'
	assert_contains "$(<err)" 'events were lost'
}
