/* SPDX-License-Identifier: GPL-2.0 */
/* Files that take control lines, and sessions: probes that last while a file is open. */
#ifndef MARKER_SESSION_H
#define MARKER_SESSION_H

#include <linux/seq_file.h>

#include "line.h"

/* One kind of session. Calls for one session never overlap. */
struct session_ops {
	/* Gets what follows "enable". Return: the session's data, or an error. */
	void *(*start)(struct line *line);
	void (*stop)(void *data);
	int (*show)(struct seq_file *m, void *data);
	void (*free)(void *data);
};

int marker_session_add(const char *name, const struct session_ops *ops);
ssize_t marker_write_line(const char __user *from, size_t size, struct line_error *error,
			  int (*run)(struct line *line, void *data), void *data);
int marker_check_memory(struct line_error *error, u64 nr, const char *things, size_t size);
void marker_show_error(struct seq_file *m, const char *type, const struct line_error *error);

#endif
