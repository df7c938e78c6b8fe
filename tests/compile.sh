# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Compile marked.c as kbuild would for $TEST_KERNEL, without the cost of kbuild.

# Borrow the command that built a module, objtool included, less -Werror.
setup() {
	local model=$TOP/build/${TEST_KERNEL:=6.12}/tests/modules

	kdir=$("$TOP/scripts/kernel" "$TEST_KERNEL")/build
	command=$(sed -n '1 { s/^[^=]*:= *//; s/-Wp,-MMD,[^ ]*//; p }' "$model/.vm_fault.o.cmd")
	command=${command// -Werror / -fno-diagnostics-show-caret }
	[ "$TEST_KERNEL" != clang ] || command=${command//-fno-diagnostics-show-caret/-fno-caret-diagnostics}
	# Since 6.13 kbuild works in the module's folder, and its paths are relative.
	command=${command//"$model/"/tests/modules/}
	command=${command//tests\/modules\/vm_fault/$PWD/marked}
	objdump=objdump
	[ "$TEST_KERNEL" != arm64 ] || objdump=aarch64-linux-gnu-objdump
}

# compile STATEMENTS [PROLOGUE]: as the body of a function, into marked.o.
compile() {
	cat >marked.c <<-EOF
	${2-#include <linux/marker.h>}
	int work(int fd, size_t len);
	int marked(int fd, size_t len);
	int marked(int fd, size_t len)
	{
	int ret = 0;
	$1
	return ret;
	}
	EOF
	(cd "$kdir" && LC_ALL=C SRCARCH=x86 sh -ec "$command")
}

compile_cleanly() {
	compile "$@" 2>warnings || fail "$(<warnings)"
	assert_equal "$(<warnings)" ""
}

# assert_refused REGEX STATEMENTS [PROLOGUE], for errors that gcc and clang word differently.
assert_refused() {
	! compile "${@:2}" 2>errors || fail "'$2' should not compile"
	assert_matches "$(<errors)" "$1"
}

disassembly() {
	"$objdump" -dr --no-show-raw-insn marked.o | sed -n '/<marked\(.cold\)\?>:/,/^$/p'
}
