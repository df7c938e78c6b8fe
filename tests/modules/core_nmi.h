/* SPDX-License-Identifier: GPL-2.0 */
/* NMIs for test modules. */
#ifndef CORE_NMI_H
#define CORE_NMI_H

#include <linux/smp.h>

/* Return: whether the NMI was meant for it. */
static bool (*nmi_callback)(void);

#ifdef CONFIG_X86
#include <asm/apic.h>
#include <asm/nmi.h>

static int take_nmi(unsigned int type, struct pt_regs *regs)
{
	return nmi_callback() ? NMI_HANDLED : NMI_DONE;
}

static inline int claim_nmis(bool (*callback)(void))
{
	nmi_callback = callback;
	return register_nmi_handler(NMI_LOCAL, take_nmi, 0, KBUILD_MODNAME);
}

static inline void release_nmis(void)
{
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}

static inline void send_nmi(int cpu)
{
	apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

#else
/*
 * A module cannot raise an NMI here. An interrupt that counts as one takes the
 * same paths through marker.ko, but cannot break into another interrupt.
 */
static void take_nmi(void *unused)
{
	__preempt_count_add(NMI_OFFSET + HARDIRQ_OFFSET);
	nmi_callback();
	__preempt_count_sub(NMI_OFFSET + HARDIRQ_OFFSET);
}

static DEFINE_PER_CPU(call_single_data_t, nmi_call);

static inline int claim_nmis(bool (*callback)(void))
{
	int cpu;

	nmi_callback = callback;
	for_each_possible_cpu(cpu)
		INIT_CSD(per_cpu_ptr(&nmi_call, cpu), take_nmi, NULL);
	return 0;
}

static inline void release_nmis(void)
{
	kick_all_cpus_sync();
}

static inline void send_nmi(int cpu)
{
	smp_call_function_single_async(cpu, per_cpu_ptr(&nmi_call, cpu));
}
#endif

#endif
