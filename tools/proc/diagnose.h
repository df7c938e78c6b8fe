/* SPDX-License-Identifier: GPL-2.0 */
/* Why markers do not match, pair or fire, and what to do about it. */
#ifndef KMARK_PROC_DIAGNOSE_H
#define KMARK_PROC_DIAGNOSE_H

#include "catalog.h"
#include "cli/options.h"

/* These two append messages, safe to print, for the caller to free. */
void diagnose_marker(const struct catalog *catalog, const struct marker *marker,
		     struct list *messages);
void diagnose_hidden_modules(struct list *messages);

/* The rest print on stderr, and never say the same thing twice. */

/* That nothing matches @glob, with the likely reason. @sequel may be NULL. */
void diagnose_no_match(const struct catalog *catalog, const char *glob, const char *sequel);
/* What is wrong with the markers that match. Returns whether anything is. */
bool diagnose_faults(const struct catalog *catalog, const char *glob);
/* For a measuring command, once it has attached: faults, or that nothing matches yet. */
void diagnose_before_run(const struct options *options);
/* And when it is over: faults in what has loaded since. */
void diagnose_after_run(const struct options *options);
/*
 * Or, if it has seen nothing: that nothing matches, or that nothing fired.
 * @matched says that something is known to have matched, though it may have left since.
 */
void diagnose_silence(const struct command *command, const struct options *options, bool matched);

#endif
