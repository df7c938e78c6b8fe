// SPDX-License-Identifier: GPL-2.0
/* The /proc/marker folder: who may use it, and how values are written. */
#include <linux/capability.h>
#include <linux/ctype.h>
#include <linux/security.h>

#include "proc.h"

static struct proc_dir_entry *folder;

/* Every open() asks this. */
int marker_proc_permit(void)
{
	return capable(CAP_SYS_ADMIN) ? security_locked_down(LOCKDOWN_TRACEFS) : -EACCES;
}

int marker_proc_add(const char *name, const struct proc_ops *ops, void *data)
{
	return proc_create_data(name, ops->proc_write ? 0600 : 0400, folder, ops, data) ? 0 : -ENOMEM;
}

static int single_proc_open(struct inode *inode, struct file *file)
{
	return marker_proc_permit() ?: single_open(file, pde_data(inode), NULL);
}

static const struct proc_ops single_ops = {
	.proc_open = single_proc_open,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = single_release,
};

int marker_proc_add_single(const char *name, int (*show)(struct seq_file *, void *))
{
	return marker_proc_add(name, &single_ops, show);
}

/* Waits for calls under way, and releases the files that are still open. */
void marker_proc_remove(const char *name)
{
	remove_proc_subtree(name, folder);
}

static void show_quoted(struct seq_file *m, const char *text)
{
	seq_putc(m, '"');
	for (; *text; text++) {
		if (isascii(*text) && isprint(*text) && *text != '"' && *text != '\\')
			seq_putc(m, *text);
		else
			seq_printf(m, "\\x%02x", (u8)*text);
	}
	seq_putc(m, '"');
}

void marker_show_text(struct seq_file *m, const char *key, const char *text)
{
	seq_printf(m, " %s=", key);
	show_quoted(m, text);
}

void marker_show_source(struct seq_file *m, const struct marker_source *source)
{
	marker_show_text(m, "module", source->module);
	marker_show_text(m, "file", source->file);
	seq_printf(m, " line=%u", source->line);
}

void marker_show_starter(struct seq_file *m, const struct marker_starter *starter)
{
	static const char *const contexts[] = {
		[MARKER_IN_TASK] = "task", [MARKER_IN_SOFTIRQ] = "softirq",
		[MARKER_IN_HARDIRQ] = "hardirq", [MARKER_IN_NMI] = "nmi",
	};

	seq_printf(m, " pid=%d", marker_starter_pid(starter));
	marker_show_text(m, "comm", marker_starter_comm(starter));
	seq_printf(m, " context=%s", contexts[marker_starter_context(starter)]);
}

/* Which interval it is, and who started it where. */
void marker_show_interval(struct seq_file *m, const struct marker_interval *interval)
{
	seq_printf(m, " id=%llu cpu=%d", interval->id, marker_interval_cpu(interval));
	marker_show_starter(m, &interval->starter);
	marker_show_source(m, interval->source);
}

void marker_show_counts(struct seq_file *m, const struct marker_counts *counts)
{
	static const char *const causes[MARKER_NR_CAUSES] = {
		[MARKER_CANCELLED] = "cancelled", [MARKER_RESTARTED] = "restarted",
		[MARKER_RECLAIMED] = "reclaimed", [MARKER_UNLOADED] = "unloaded",
		[MARKER_CLOCK] = "clock",
	};
	int cause;

	seq_printf(m, " started=%llu dropped=%llu abandoned=%llu", counts->started, counts->dropped,
		   marker_abandoned(counts));
	for (cause = 0; cause < MARKER_NR_CAUSES; cause++)
		seq_printf(m, " %s=%llu", causes[cause], counts->abandoned[cause]);
	seq_printf(m, " unmatched=%llu lost_steps=%llu missed=%llu", counts->unmatched,
		   counts->lost_steps, counts->missed);
}

void marker_show_args(struct seq_file *m, const struct marker_format *format, const u64 *args)
{
	const struct marker_field *field;

	marker_for_each_field(field, format) {
		bool quoted = field->type == MARKER_POINTER || field->type == MARKER_BYTES;
		size_t room;
		char *buf;
		int len;

		seq_printf(m, " arg.%s=", field->name);
		if (field->type == MARKER_TEXT) {
			show_quoted(m, marker_data(field, args));
			continue;
		}
		seq_puts(m, quoted ? "\"" : "");
		room = seq_get_buf(m, &buf);
		len = marker_field_snprint(buf, room, field, args);
		seq_commit(m, len + 1 < room ? len : -1);
		seq_puts(m, quoted ? "\"" : "");
	}
}

int marker_proc_init(void)
{
	int err;

	folder = proc_mkdir_mode("marker", 0555, NULL);
	if (!folder)
		return -ENOMEM;
	err = marker_list_init() ?: marker_open_init();
	if (err)
		marker_proc_exit();
	return err;
}

void marker_proc_exit(void)
{
	proc_remove(folder);
}
