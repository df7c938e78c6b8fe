# SPDX-License-Identifier: GPL-2.0
obj-m += mine.o
obj-m += mine_probe.o
include kmark.mk
