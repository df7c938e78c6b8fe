// SPDX-License-Identifier: GPL-2.0
/* The stat probe's files: control and stat, which all share, and session. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/glob.h>

#include "../proc.h"
#include "probes.h"
#include "stat.h"

#define MAX_ENABLED	256

static DEFINE_MUTEX(control_mutex);	/* for the rest; outside marker.ko's mutex */
static LIST_HEAD(enabled);
static struct line_error last_error;

static int enable(struct line *line)
{
	const char *pattern = skip_spaces(line->at);
	struct session *session = marker_session_start(&marker_stat_session, line);
	struct marker_stat *stat = to_stat(session), *old;
	int nr = 0, err = 0;

	if (IS_ERR(session))
		return PTR_ERR(session);
	list_for_each_entry(old, &enabled, node) {
		nr++;
		if (strcmp(old->session.pattern, stat->session.pattern))
			continue;
		if (strcmp(old->options.text, stat->options.text))
			err = line_refuse(line, pattern,
					  "%s is already enabled with other options; disable it first",
					  old->session.pattern);
		goto discard;
	}
	if (nr < MAX_ENABLED) {
		list_add_tail(&stat->node, &enabled);
		return 0;
	}
	err = line_refuse(line, pattern, "%d patterns are enabled, which is the limit", MAX_ENABLED);
discard:
	marker_session_free(&stat->session);
	return err;
}

/* Return: whether anything was enabled under @pattern. */
static bool disable_matching(const char *pattern)
{
	struct marker_stat *stat, *next;
	bool found = false;

	list_for_each_entry_safe(stat, next, &enabled, node) {
		if (strcmp(pattern, stat->session.pattern) &&
		    !glob_match(pattern, stat->session.pattern))
			continue;
		list_del(&stat->node);
		marker_session_free(&stat->session);
		found = true;
	}
	return found;
}

static int disable(struct line *line)
{
	char pattern[MARKER_PATTERN_MAX + 1];
	const char *at = skip_spaces(line->at);
	int err = marker_line_pattern(line, pattern) ?: marker_line_end(line);

	if (err || disable_matching(pattern))
		return err;
	if (list_empty(&enabled))
		return line_refuse(line, at, "nothing is enabled");
	return line_refuse(line, at, "%s is not an enabled pattern; %s is one", pattern,
			   list_first_entry(&enabled, struct marker_stat, node)->session.pattern);
}

static int run_control_line(struct line *line, void *unused)
{
	struct word verb = marker_line_word(line);

	if (marker_word_is(verb, "enable"))
		return enable(line);
	if (marker_word_is(verb, "disable"))
		return disable(line);
	return line_refuse(line, verb.text, "expected 'enable PATTERN' or 'disable PATTERN'");
}

static ssize_t control_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	ssize_t len;

	mutex_lock(&control_mutex);
	len = marker_write_line(from, size, &last_error, run_control_line, NULL);
	/* echo shows only the errno. */
	if (last_error.text[0])
		pr_info("control: column %d: %s\n", last_error.column, last_error.text);
	mutex_unlock(&control_mutex);
	return len;
}

static int control_show(struct seq_file *m, void *unused)
{
	struct marker_stat *stat;

	mutex_lock(&control_mutex);
	marker_show_error(m, "error", &last_error);
	list_for_each_entry(stat, &enabled, node)
		marker_stat_show_header(m, &stat->session);
	mutex_unlock(&control_mutex);
	return 0;
}

static int control_open(struct inode *inode, struct file *file)
{
	return marker_proc_permit() ?: single_open(file, control_show, NULL);
}

static const struct proc_ops control_ops = {
	.proc_open = control_open,
	.proc_read_iter = seq_read_iter,
	.proc_write = control_write,
	.proc_lseek = seq_lseek,
	.proc_release = single_release,
};

static int enabled_show(struct seq_file *m, void *unused)
{
	struct marker_stat *stat;
	int err = 0;

	mutex_lock(&control_mutex);
	list_for_each_entry(stat, &enabled, node)
		err = err ?: marker_session_show(m, &stat->session);
	mutex_unlock(&control_mutex);
	return err;
}

int marker_control_init(void)
{
	/* Last the file through which a probe could outlive a failure here. */
	return marker_proc_add_single("stat", enabled_show) ?:
	       marker_session_add("session", &marker_stat_session) ?:
	       marker_proc_add("control", &control_ops, NULL);
}

void marker_control_exit(void)
{
	marker_proc_remove("control");
	marker_proc_remove("session");
	marker_proc_remove("stat");
	disable_matching("*");
}
