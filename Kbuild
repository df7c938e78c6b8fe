# SPDX-License-Identifier: GPL-2.0

# Checked here, so that there is one error and not one from each file. "make clean" has no options.
ifdef CONFIG_CC_VERSION_TEXT
marker-needs := PROC_FS TRACEPOINTS EVENT_TRACING PERF_EVENTS
marker-lacks := $(strip $(foreach option,$(addprefix CONFIG_,$(marker-needs)),$(if $($(option)),,$(option))))
ifndef CONFIG_64BIT
$(error kmark needs a 64-bit kernel)
else ifneq ($(shell expr $(VERSION) \* 100 + $(PATCHLEVEL) \>= 601),1)
$(error kmark needs Linux 6.1 or later, and this is $(VERSION).$(PATCHLEVEL))
else ifneq ($(marker-lacks),)
$(error this kernel lacks $(marker-lacks), which kmark needs$(if \
	$(CONFIG_EVENT_TRACING),,; turn on CONFIG_FTRACE and CONFIG_ENABLE_DEFAULT_TRACERS))
endif
endif

obj-m += marker.o

marker-y := $(addprefix kernel/, main.o names.o sites.o format.o copy.o probe.o link.o \
	arm.o dispatch.o interval.o solo.o table.o keys.o clock.o proc.o list.o open.o \
	speculate.o history.o)

marker-y += $(addprefix kernel/probes/, line.o session.o session_file.o filter.o query.o)
marker-y += $(addprefix kernel/probes/, control.o options.o stat.o stat_count.o stat_show.o \
	histogram.o groups.o)
marker-y += $(addprefix kernel/probes/, slow.o last.o)
marker-y += $(addprefix kernel/probes/, stacks.o stacks_take.o stacks_poke.o)
marker-y += $(addprefix kernel/probes/, event.o event_layout.o event_lock.o event_print.o \
	event_session.o event_tap.o event_write.o)

CFLAGS_kernel/history.o += -I$(src)/kernel
ccflags-y += -I$(src)/include
