# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Debian's loop driver with samples/loop/markers.patch. Figures are left in $RESULTS.

TIME_LIMIT=1200
FIO=(fio --output=fio.log "$TOP/samples/loop/mixed.fio")

setup() {
	load marker
	load loop
	"$TOP/samples/loop/devices"
}

teardown() {
	fsfreeze -u /mnt/disk 2>/dev/null || true
	losetup -D
}
