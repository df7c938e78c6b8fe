/* SPDX-License-Identifier: GPL-2.0 */
/* libtracecmd, with what it exports but declares only in a header that it does not install. */
#ifndef KMARK_REPORT_LIBTRACECMD_H
#define KMARK_REPORT_LIBTRACECMD_H

#include <trace-cmd.h>

int tracecmd_cpus(struct tracecmd_input *handle);
struct tep_record *tracecmd_read_cpu_last(struct tracecmd_input *handle, int cpu);
const char *tracecmd_get_cpustats(struct tracecmd_input *handle);
const char *tracecmd_get_trace_clock(struct tracecmd_input *handle);

#endif
