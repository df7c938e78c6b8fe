# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# The quick checks of what is installed; `make test-install` has the rest.

setup() {
	unset MAKEFLAGS
	PATH=$TOP/build/bin:$PATH
}

commands() {
	kmark --help | awk '/^  [a-z]/ { print $1 }'
}

test_the_manual_page_has_every_command() {
	local page command

	"$TOP/scripts/need" man
	page=$("$TOP/packaging/man-page" "$TOP/Documentation/command.rst")
	assert_matches "$page" '\.TH "?KMARK"? "?1'
	for command in $(commands); do
		assert_contains "$page" "kmark $command"
	done
}

test_the_template_builds_against_a_checkout() {
	cp "$TOP"/samples/template/{Makefile,*.c} .
	make -j2 -I"$TOP/build/6.12/include" KDIR="$("$TOP/scripts/kernel" 6.12)/build" KCFLAGS=-Werror
	assert_equal "$(/sbin/modinfo -F depends mine.ko)" ''
	assert_equal "$(/sbin/modinfo -F depends mine_probe.ko)" marker
}

test_a_probe_without_our_symbols_is_told_why() {
	cp "$TOP"/samples/template/{Makefile,*.c} .
	assert_fails 'sudo make install' make -I"$TOP/include" KDIR="$("$TOP/scripts/kernel" 6.12)/build" KMARK_SYMVERS=
}

test_a_module_without_kernel_headers_is_told_why() {
	assert_fails 'apt-get install linux-headers-' make -f "$TOP/include/kmark.mk" KDIR="$PWD"
}

test_a_relative_prefix_is_refused() {
	assert_fails 'must begin with /' make -C "$TOP" uninstall DESTDIR="$PWD" PREFIX=usr
}
