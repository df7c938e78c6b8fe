/* SPDX-License-Identifier: GPL-2.0 */
/* Where kernel code runs. */
#ifndef KMARK_UTIL_CONTEXT_H
#define KMARK_UTIL_CONTEXT_H

/* As the kernel's enum marker_context, and the field start_context. */
enum context { IN_TASK, IN_SOFTIRQ, IN_HARDIRQ, IN_NMI, NR_CONTEXTS };

/* As libtraceevent has it. */
#define UNKNOWN_COMM "<...>"

#endif
