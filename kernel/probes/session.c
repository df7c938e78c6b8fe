// SPDX-License-Identifier: GPL-2.0
/* Take control lines from user space, and tie a probe to an open file. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../proc.h"
#include "session.h"

struct session {
	const struct session_ops *ops;
	void *data;
	struct line_error error;
};

void marker_show_error(struct seq_file *m, const char *type, const struct line_error *error)
{
	if (!error->text[0])
		return;
	seq_printf(m, "%s column=%d", type, error->column);
	marker_show_text(m, "text", error->text);
	seq_putc(m, '\n');
}

/* Refuse @nr @things of @size on each CPU, if that would starve the machine. */
int marker_check_memory(struct line_error *error, u64 nr, const char *things, size_t size)
{
	u64 bytes = nr * size * num_possible_cpus();

	if (bytes <= (u64)totalram_pages() * PAGE_SIZE / 4)
		return 0;
	return marker_refuse(error, 0,
			     "%llu %s would take %llu MiB, over a quarter of memory; ask for fewer",
			     nr, things, bytes >> 20);
}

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
	struct session *session = data;
	int err;

	if (!session->data && marker_word_is(verb, "enable")) {
		data = session->ops->start(line);
		if (!IS_ERR(data))
			session->data = data;
		return PTR_ERR_OR_ZERO(data);
	}
	if (!session->data || !marker_word_is(verb, "stop"))
		return line_refuse(line, verb.text, "a session takes one 'enable PATTERN', then 'stop'");
	err = marker_line_end(line);
	if (!err)
		session->ops->stop(session->data);
	return err;
}

static ssize_t session_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	struct seq_file *m = file->private_data;
	struct session *session = m->private;
	ssize_t len;

	mutex_lock(&m->lock);	/* which a read holds too */
	len = marker_write_line(from, size, &session->error, run_session_line, session);
	mutex_unlock(&m->lock);
	return len;
}

static int session_show(struct seq_file *m, void *unused)
{
	struct session *session = m->private;

	marker_show_error(m, "error", &session->error);
	return session->data ? session->ops->show(m, session->data) : 0;
}

static int session_open(struct inode *inode, struct file *file)
{
	struct session *session;
	int err = marker_proc_permit();

	if (err)
		return err;
	/* So that rmmod cannot end somebody's measurement. */
	if (!try_module_get(THIS_MODULE))
		return -ENOENT;
	session = kzalloc(sizeof(*session), GFP_KERNEL);
	err = session ? single_open(file, session_show, session) : -ENOMEM;
	if (err) {
		kfree(session);
		module_put(THIS_MODULE);
		return err;
	}
	session->ops = pde_data(inode);
	return 0;
}

static int session_release(struct inode *inode, struct file *file)
{
	struct session *session = ((struct seq_file *)file->private_data)->private;

	if (session->data)
		session->ops->free(session->data);
	kfree(session);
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
