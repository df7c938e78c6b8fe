/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between kernels. Kbuild lists what every one of them must have. */
#ifndef MARKER_COMPAT_H
#define MARKER_COMPAT_H

#include <linux/blkdev.h>
#include <linux/cgroup.h>
#include <linux/clocksource.h>
#include <linux/hrtimer.h>
#include <linux/trace.h>
#include <linux/version.h>

/* The CPU's own counter, and the vDSO mode of the clocksource that reads it. */
#if defined(CONFIG_X86_64)
#include <asm/tsc.h>
#define marker_is_counter(clock)	((clock)->vdso_clock_mode == VDSO_CLOCKMODE_TSC)
#define marker_read_counter()		rdtsc_ordered()
#elif defined(CONFIG_ARM64)
#include <asm/arch_timer.h>
#define marker_is_counter(clock)	((clock)->vdso_clock_mode == VDSO_CLOCKMODE_ARCHTIMER)
#define marker_read_counter()		__arch_counter_get_cntvct()
#else
#define marker_is_counter(clock)	false
#define marker_read_counter()		0
#endif

/* These retry a torn read, but Linux 6.12 does not tell KCSAN so. */
#define marker_raw_ns()		data_race(ktime_get_raw_fast_ns())
#define marker_mono_ns()	data_race(ktime_get_mono_fast_ns())	/* likewise */

#ifdef CONFIG_CGROUPS
#define marker_current_cgroup_id()	cgroup_id(rcu_dereference_sched(current->cgroups)->dfl_cgrp)

/* Return: 0 if there is no such cgroup. */
static inline u64 marker_cgroup_id(const char *path)
{
	struct cgroup *cgroup = cgroup_get_from_path(path);
	u64 id;

	if (IS_ERR(cgroup))
		return 0;
	id = cgroup_id(cgroup);
	cgroup_put(cgroup);
	return id;
}

static inline bool marker_cgroup_path(u64 id, char *path, size_t size)
{
	struct cgroup *cgroup = cgroup_get_from_id(id);

	if (IS_ERR_OR_NULL(cgroup))
		return false;
	cgroup_path(cgroup, path, size);
	cgroup_put(cgroup);
	return true;
}
#else
#define marker_current_cgroup_id()		0
#define marker_cgroup_id(path)			0
#define marker_cgroup_path(id, path, size)	false
#endif

#ifndef __uninitialized
#define __uninitialized
#endif

#ifndef this_cpu_try_cmpxchg
#define this_cpu_try_cmpxchg(variable, old, new) ({				\
	typeof(*(old)) __expected = *(old);					\
										\
	*(old) = this_cpu_cmpxchg(variable, __expected, new);			\
	*(old) == __expected;							\
})
#endif

/* Later kernels also take the systems that a new instance is to have. */
static inline struct trace_array *marker_trace_array_get(const char *name)
{
	typedef struct trace_array *old_fn(const char *name);
	typedef struct trace_array *new_fn(const char *name, const char *systems);
	void *get = trace_array_get_by_name;

	return __same_type(trace_array_get_by_name, old_fn) ? ((old_fn *)get)(name) :
							      ((new_fn *)get)(name, NULL);
}

/* No macro came with this function. A backport of it is harmless. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
#define hrtimer_setup(timer, callback, clock, mode) do {			\
	struct hrtimer *__timer = (timer);					\
										\
	hrtimer_init(__timer, clock, mode);					\
	__timer->function = (callback);						\
} while (0)
#endif

/* Later, perf's SIGTRAP waits for the return to user mode. A backport of that is harmless. */
#define MARKER_PERF_TRAPS_AT_ONCE	(LINUX_VERSION_CODE < KERNEL_VERSION(6, 11, 0))

#ifdef BD_PARTNO
#define marker_partno_byte(bdev) \
	((const u8 *)&(bdev)->__bd_flags + (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 3 : 0))
#else
#define marker_partno_byte(bdev)	(&(bdev)->bd_partno)
#endif

#endif
