# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What <linux/marker.h> compiles to, and what it refuses, with the kernel's own flags.
. "$TOP/tests/compile.sh"

needs_plain_x86() {
	grep -qx CONFIG_X86_64=y "$kdir/.config" || skip "the test reads x86 instructions"
	! grep -qxE 'CONFIG_K[AC]SAN=y' "$kdir/.config" || skip "a sanitizer adds instructions of its own"
}

# The mnemonics that run while nothing is attached: from the entry to the first return.
straight_path() {
	disassembly | awk -F'\t' '
		/__x86_return_thunk/ || $2 ~ /^ret/ { returned = 1 }
		!returned && /^ +[0-9a-f]+:/ { sub(/^xchg +%ax,%ax/, "nop", $2); sub(/^nop.*/, "nop", $2); sub(/ .*/, "", $2); print $2 }'
}

# assert_free NOPS STATEMENTS [BRANCHES]: off, markers are NOPs, with no branch, call or canary.
assert_free() {
	local path

	compile_cleanly "$2"
	needs_plain_x86
	path=$(straight_path)
	assert_equal "$(grep -c '^nop' <<<"$path")" "$1"
	assert_range "$(grep -c '^j[^m]' <<<"$path")" 0 "${3-0}"
	# One is ftrace's, and one is work().
	assert_range "$(grep -c '^call' <<<"$path")" 1 2
	assert_lacks "$(disassembly)" __stack_chk_fail
}

test_a_marker_adds_one_nop_and_nothing_else() {
	local bare

	needs_plain_x86
	compile ''
	bare=$(straight_path)
	compile 'trace_mark(lab_hit, "fd %d len %zu", fd, len);'
	assert_equal "$(straight_path | grep -c '^nop')" 1
	assert_equal "$(straight_path | wc -l)" $(($(wc -l <<<"$bare") + 1))
}

test_a_canary_would_be_seen() {
	compile 'char name[16]; ret = work(fd, (size_t)name);'
	assert_contains "$(disassembly)" __stack_chk_fail
}

test_eight_arguments_are_free() {
	assert_free 1 'trace_mark(lab_hit, "%d %d %d %d %d %d %d %zu", fd, 2, 3, 4, 5, 6, 7, len);
		ret = work(fd, len) + 1;'
}

test_a_pair_is_free() {
	assert_free 2 'long cookie = trace_mark_start(lab_read, "fd %d len %zu", fd, len);
		ret = work(fd, len);
		trace_mark_end(lab_read, cookie, "ret %d", ret);'
}

test_a_plain_pair_is_free() {
	assert_free 2 'long cookie;
		trace_mark(lab_read_start, "%p %d %zu", &cookie, fd, len);
		ret = work(fd, len);
		trace_mark(lab_read_end, "%lu %d", cookie, ret);'
}

# Its end tests the cookie.
test_a_scope_is_one_nop_and_at_most_a_branch() {
	assert_free 1 'trace_mark_scope(lab_read, "fd %d", fd); ret = work(fd, len) + 1;' 1
}

test_a_keyed_pair_is_free() {
	assert_free 2 'trace_mark_start_key(lab_io, len, "fd %d", fd);
		ret = work(fd, len);
		trace_mark_end_key(lab_io, len, "ret %d", ret);'
}

test_no_symbol_of_ours_is_needed() {
	compile 'long cookie = trace_mark_start(lab_read, "fd %d", fd);
		trace_mark(lab_hit, MARK_NOARGS);
		trace_mark_end(lab_read, cookie, MARK_NOARGS);'
	assert_lacks "$(nm -u marked.o)" mark
}

test_an_argument_must_fit_its_format() {
	assert_refused 'expects argument of type|format specifies type' 'trace_mark(lab_hit, "name %s", fd);'
	assert_refused "expects a matching|more '%' conversions" 'trace_mark(lab_hit, "%d %d", fd);'
}

test_a_quoted_name_is_refused() {
	assert_fails "remove the quotes" compile 'trace_mark("lab_hit", "fd %d", fd);'
}

test_an_int_cookie_is_refused() {
	assert_fails "cookie must be a long" compile 'int cookie = trace_mark_start(lab_read, MARK_NOARGS);
		trace_mark_end(lab_read, cookie, MARK_NOARGS);'
}

test_floating_point_is_refused() {
	assert_fails "no floating point" compile 'trace_mark(lab_hit, "ratio %f", 0.5);'
}

test_nine_arguments_are_refused() {
	assert_fails "at most eight arguments" compile 'trace_mark(lab_hit, "%d %d %d %d %d %d %d %d %d", 1, 2, 3, 4, 5, 6, 7, 8, 9);'
}

test_goto_past_a_scope_is_refused() {
	assert_refused 'jump into scope|cannot jump from this goto' 'if (fd) goto out;
		trace_mark_scope(lab_read, MARK_NOARGS);
		out: ret = work(fd, len);'
}
