/* SPDX-License-Identifier: GPL-2.0 */
/* Real NMIs for test modules. */
#ifndef CORE_NMI_H
#define CORE_NMI_H

#include <asm/apic.h>
#include <asm/nmi.h>

static inline void send_nmi(int cpu)
{
	apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
}

#endif
