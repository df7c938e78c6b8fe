// SPDX-License-Identifier: GPL-2.0
/* Take control lines from user space, and tie a session to an open file. */
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../proc.h"
#include "session.h"

struct session_file {
	const struct session_ops *ops;
	struct session *session;
	struct line_error error;
};

/* Return: the bytes that the first line takes in @from, or an error. */
static ssize_t read_line(struct line *line, const char __user *from, size_t size)
{
	size_t len = min(size, sizeof(line->text));
	const char *newline;

	if (copy_from_user(line->text, from, len))
		return -EFAULT;
	newline = memchr(line->text, '\n', len);
	if (newline)
		len = newline - line->text;
	if (len > LINE_MAX_LEN)
		return marker_refuse(line->error, LINE_MAX_LEN,
				     "the line is longer than %d characters", LINE_MAX_LEN);
	line->text[len] = '\0';
	if (strlen(line->text) != len)
		return marker_refuse(line->error, strlen(line->text), "the line has a NUL byte");
	line->at = strim(line->text + str_has_prefix(line->text, "\xef\xbb\xbf"));
	return len + !!newline;
}

/*
 * Run the first line of a write, unless it is blank or a comment. The writer
 * comes back with the rest, so it learns which line was refused.
 */
ssize_t marker_write_line(const char __user *from, size_t size, struct line_error *error,
			  int (*run)(struct line *line, void *data), void *data)
{
	struct line *line = kmalloc(sizeof(*line), GFP_KERNEL);
	ssize_t len;

	error->text[0] = '\0';
	if (!line)
		return -ENOMEM;
	line->error = error;
	len = read_line(line, from, size);
	if (len > 0 && *line->at && *line->at != '#')
		len = run(line, data) ?: len;
	kfree(line);
	if (len == -ENOMEM)
		marker_refuse(error, 0, "the kernel is out of memory");
	return len;
}

static int run_session_line(struct line *line, void *data)
{
	struct word verb = marker_line_word(line);
	struct session_file *owner = data;
	struct session *session;
	int err;

	if (!owner->session && marker_word_is(verb, "enable")) {
		session = marker_session_start(owner->ops, line);
		if (!IS_ERR(session))
			owner->session = session;
		return PTR_ERR_OR_ZERO(session);
	}
	if (!owner->session || !marker_word_is(verb, "stop"))
		return line_refuse(line, verb.text, "a session takes one 'enable PATTERN', then 'stop'");
	err = marker_line_end(line);
	if (!err)
		marker_session_stop(owner->session);
	return err;
}

static ssize_t session_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	struct seq_file *m = file->private_data;
	struct session_file *owner = m->private;
	ssize_t len;

	mutex_lock(&m->lock);	/* which a read holds too */
	len = marker_write_line(from, size, &owner->error, run_session_line, owner);
	mutex_unlock(&m->lock);
	return len;
}

static int session_show(struct seq_file *m, void *unused)
{
	struct session_file *owner = m->private;

	marker_show_error(m, "error", &owner->error);
	return owner->session ? marker_session_show(m, owner->session) : 0;
}

static int session_open(struct inode *inode, struct file *file)
{
	struct session_file *owner;
	int err = marker_proc_permit();

	if (err)
		return err;
	/* So that rmmod cannot end somebody's measurement. */
	if (!try_module_get(THIS_MODULE))
		return -ENOENT;
	owner = kzalloc(sizeof(*owner), GFP_KERNEL);
	err = owner ? single_open(file, session_show, owner) : -ENOMEM;
	if (err) {
		kfree(owner);
		module_put(THIS_MODULE);
		return err;
	}
	owner->ops = pde_data(inode);
	return 0;
}

static int session_release(struct inode *inode, struct file *file)
{
	struct session_file *owner = ((struct seq_file *)file->private_data)->private;

	if (owner->session)
		marker_session_free(owner->session);
	kfree(owner);
	module_put(THIS_MODULE);
	return single_release(inode, file);
}

static const struct proc_ops session_proc_ops = {
	.proc_open = session_open,
	.proc_read_iter = seq_read_iter,
	.proc_write = session_write,
	.proc_lseek = seq_lseek,
	.proc_release = session_release,
};

/* Add /proc/marker/@name. marker_proc_remove() takes it away. */
int marker_session_add(const char *name, const struct session_ops *ops)
{
	return marker_proc_add(name, &session_proc_ops, (void *)ops);
}
