# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Shared by the scripts beside it.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${KMARK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kmark}

say() {
	printf '%s\n' "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit 1
}

CLANG=clang-19

# Where the programs for a guest are built; most guests share theirs.
programs_dir() {
	case $1 in
	arm64 | clang) echo "build/$1" ;;
	*) echo build ;;
	esac
}

# 6.1 waits for a second CPU without a pause, and under icount QEMU then never runs that CPU.
boots_two_cpus() {
	[ "$1" != 6.1/icount ]
}

# /dev/kvm can open on a machine where no guest runs.
kvm_works() {
	[ -w /dev/kvm ] && grep -qwE 'vmx|svm' /proc/cpuinfo
}
