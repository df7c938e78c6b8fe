# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A plain `make` builds, or says what is missing.

setup() {
	unset MAKEFLAGS
	kdir=$("$TOP/scripts/kernel" 6.12)/build
}

# Have uname name this release.
pretend_running() {
	mkdir bin
	printf '#!/bin/sh\necho %s\n' "$1" >bin/uname
	chmod +x bin/uname
	PATH=$PWD/bin:$PATH
}

test_no_headers() {
	pretend_running 6.99.0-amd64
	assert_fails "apt-get install linux-headers-6.99.0-amd64" make -C "$TOP"
}

test_wsl2_is_offered_the_vm() {
	pretend_running 5.15.167.4-microsoft-standard-WSL2
	assert_fails "WSL2 ships no headers" make -C "$TOP"
	assert_fails "make shell" make -C "$TOP"
}

test_wrong_headers() {
	pretend_running 6.99.0-amd64
	assert_fails "but 6.99.0-amd64 is running" "$TOP/scripts/check-host" module "$kdir" running
}

test_kdir_is_no_kernel() {
	assert_fails "is not a kernel build folder" make -C "$TOP" KDIR="$PWD"
}

test_kdir_is_not_built() {
	touch Makefile
	assert_fails "is not built" make -C "$TOP" KDIR="$PWD"
}

test_module_is_no_source() {
	assert_fails "neither a folder nor a .c file" make -C "$TOP" shell MODULE=lab.ko
}

test_the_module_builds_in_its_tree() {
	cp -r "$TOP"/{Makefile,Kbuild,include,kernel,scripts} .
	make -j2 module KDIR="$kdir"
	assert_contains "$(PATH=$PATH:/sbin modinfo -F name marker.ko)" marker
}

test_a_library_is_missing() {
	PKG_CONFIG_LIBDIR=$PWD assert_fails "scripts/need build" make -C "$TOP" tools
}

# refused MESSAGE VARIABLE=VALUE...: kbuild, told this of the kernel, gives that one error.
refused() {
	cp "$TOP/Kbuild" .
	! make -s -C "$kdir" M="$PWD" "${@:2}" modules >out 2>&1 || fail "it built with ${*:2}"
	assert_contains "$(<out)" "$1"
	assert_equal "$(grep -cvE '^make(\[[0-9]+\])?: ' out)" 1
}

test_an_unfit_kernel_gets_one_error() {
	refused "needs a 64-bit kernel" CONFIG_64BIT=
	refused "needs Linux 6.1 or later, and this is 5.15" VERSION=5 PATCHLEVEL=15
	refused "lacks CONFIG_PROC_FS CONFIG_PERF_EVENTS, which kmark needs." CONFIG_PROC_FS= CONFIG_PERF_EVENTS=
	refused "turn on CONFIG_FTRACE" CONFIG_TRACEPOINTS= CONFIG_EVENT_TRACING=
}
