/* SPDX-License-Identifier: GPL-2.0 */
/* Sessions: what the probes that an "enable" line starts have in common. */
#ifndef MARKER_SESSION_H
#define MARKER_SESSION_H

#include <linux/mutex.h>
#include <linux/seq_file.h>

#include "query.h"

struct session {
	struct marker_probe probe;
	const struct session_ops *ops;
	char pattern[MARKER_PATTERN_MAX + 1];
	struct filter where;

	/* For the rest, and for what binding notes in a field_name. Inside marker.ko's mutex. */
	struct mutex lock;
	struct known_fields known;
	struct list_head names;
};

/* The beginning of what a session keeps for one link. */
struct session_name {
	struct list_head node;
	const struct marker_link *link;
};

/* One kind of session. Calls for one session never overlap. */
struct session_ops {
	size_t size;	/* of a struct that begins with a struct session */
	/* Parse what follows the pattern, set the probe's callbacks, and marker_session_attach(). */
	int (*start)(struct session *session, struct line *line);
	/* Optional: check the fields that are named outside the filter. */
	int (*check)(const struct session *session, struct line_error *error);
	/* Optional: marker_probe_stop(), and what goes with it. May be called again. */
	void (*stop)(struct session *session);
	/* Optional: the record that comes before any warning. */
	void (*show_header)(struct seq_file *m, const struct session *session);
	/* Called with the lock held. */
	int (*show)(struct seq_file *m, struct session *session);
	/* Undo as much as @start did. The probe is gone. */
	void (*free)(struct session *session);
};

#define link_session(link, type) container_of((link)->probe, type, session.probe)

struct session *marker_session_start(const struct session_ops *ops, struct line *line);
void marker_session_stop(struct session *session);
int marker_session_show(struct seq_file *m, struct session *session);
void marker_session_free(struct session *session);

/* For the kinds of session. */
int marker_session_attach(struct session *session, struct line_error *error);
void marker_session_add_name(struct marker_link *link, struct session_name *name);
const struct bound_test *marker_session_bind(struct marker_hook *hook, struct bound_test *tests);
int marker_check_memory(struct line_error *error, u64 nr, const char *things, size_t size);
void marker_show_error(struct seq_file *m, const char *type, const struct line_error *error);

/* session_file.c */
int marker_session_add(const char *name, const struct session_ops *ops);
ssize_t marker_write_line(const char __user *from, size_t size, struct line_error *error,
			  int (*run)(struct line *line, void *data), void *data);

#endif
