# SPDX-License-Identifier: GPL-2.0

obj-m += marker.o

marker-y := $(addprefix kernel/, main.o names.o sites.o format.o copy.o attach.o arm.o \
	dispatch.o interval.o solo.o table.o keys.o clock.o proc.o list.o open.o \
	speculate.o history.o)

marker-y += $(addprefix kernel/probes/, line.o session.o filter.o query.o)
marker-y += $(addprefix kernel/probes/, control.o options.o stat.o stat_count.o stat_show.o \
	histogram.o groups.o)
marker-y += $(addprefix kernel/probes/, slow.o last.o)
marker-y += $(addprefix kernel/probes/, stacks.o stacks_take.o)
marker-y += $(addprefix kernel/probes/, event.o event_layout.o event_lock.o event_print.o \
	event_session.o event_tap.o event_write.o)

CFLAGS_kernel/history.o += -I$(src)/kernel
ccflags-y += -I$(src)/include
