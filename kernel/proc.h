/* SPDX-License-Identifier: GPL-2.0 */
/* /proc/marker, and the records in its files. */
#ifndef MARKER_PROC_H
#define MARKER_PROC_H

#include <linux/marker_probe.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

int marker_proc_init(void);
void marker_proc_exit(void);
int marker_proc_permit(void);
int marker_proc_add(const char *name, const struct proc_ops *ops, void *data);
int marker_proc_add_single(const char *name, int (*show)(struct seq_file *, void *));
void marker_proc_remove(const char *name);

/* Each writes a space, then key=value. */
void marker_show_text(struct seq_file *m, const char *key, const char *text);
void marker_show_source(struct seq_file *m, const struct marker_source *source);
void marker_show_starter(struct seq_file *m, const struct marker_starter *starter);
void marker_show_interval(struct seq_file *m, const struct marker_interval *interval);
void marker_show_counts(struct seq_file *m, const struct marker_counts *counts);
void marker_show_args(struct seq_file *m, const struct marker_format *format, const u64 *args);

int marker_list_init(void);
int marker_open_init(void);

#endif
