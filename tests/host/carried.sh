# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A driver that carries a copy of marker.h and nothing else of kmark.
. "$TOP/tests/compile.sh"

# Every kind of marker, with variables and a function that only markers use.
MARKED='long cookie, plain_cookie;
	int twice = 2 * fd;
	trace_mark_scope(lab_call, "fd %d", fd);
	cookie = trace_mark_start(lab_read, "fd %d", twice);
	trace_mark(lab_plain_start, "%p %d", &plain_cookie, fd);
	trace_mark_start_key(lab_io, len, "%s", describe(fd));
	trace_mark(lab_hit, "%d", work(0, 0));
	ret = work(fd, len) + 1;
	trace_mark_step(lab_read, cookie, worked, MARK_NOARGS);
	trace_mark_step_key(lab_io, len, worked, MARK_NOARGS);
	trace_mark_cancel(lab_read, cookie);
	trace_mark_cancel_key(lab_io, len);
	trace_mark_end_key(lab_io, len, MARK_NOARGS);
	trace_mark(lab_plain_end, "%ld", plain_cookie);
	trace_mark_end(lab_read, cookie, "ret %d", ret);'
CARRIED='#include "marker.h"
	static const char *describe(int fd) { return fd ? "file" : "input"; }'

# The size of each section that would be loaded, and the function's code.
object() {
	"$objdump" -hw marked.o | awk '/ALLOC/ && $3 !~ /^0+$/ { print $2, $3 }'
	disassembly
}

# assert_nothing_is_left LINE: with that line before the header.
assert_nothing_is_left() {
	local bare

	cp "$TOP/include/linux/marker.h" .
	compile_cleanly 'ret = work(fd, len) + 1;' "$1"$'\n#include <linux/rcupdate.h>'
	bare=$(object)
	compile_cleanly "$MARKED" "$1"$'\n'"$CARRIED"
	assert_equal "$(object)" "$bare"
}

test_notrace_leaves_nothing() {
	assert_nothing_is_left '#define NOTRACE'
}

test_a_kernel_without_tracepoints_leaves_nothing() {
	assert_nothing_is_left '#undef CONFIG_TRACEPOINTS'
}

test_formats_are_still_checked() {
	assert_refused 'expects argument of type|format specifies type' 'trace_mark(lab_hit, "name %s", fd);' \
		$'#define NOTRACE\n#include <linux/marker.h>'
}

kbuild() {
	MAKEFLAGS='' make -s -C "$kdir" CONFIG_DEBUG_INFO_BTF_MODULES= "$@" modules
}

# __assign_str() lost an argument in 6.10, so no one TRACE_EVENT with a string spans it.
test_the_sample_builds_unchanged_in_any_folder() {
	local folder=$PWD/some/where-else.v2

	mkdir -p "$folder/linux"
	cp "$TOP/samples/ds_sample.c" "$folder"
	cp "$TOP/include/linux/marker.h" "$folder/linux"
	# shellcheck disable=SC2016
	printf '%s\n' 'obj-m := ds_sample.o' 'ccflags-y := -I$(src)' >"$folder/Kbuild"
	kbuild M="$folder" >out 2>&1 || fail "$(<out)"
	assert_equal "$(<out)" ""
	assert_equal "$(PATH=$PATH:/sbin modinfo -F depends "$folder/ds_sample.ko")" ""
	assert_contains "$("$objdump" -h "$folder/ds_sample.ko")" __tracepoints_ptrs
}
