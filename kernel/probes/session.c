// SPDX-License-Identifier: GPL-2.0
/* The life of a session, and the binding of its filter. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "../proc.h"
#include "session.h"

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

/* Whether every field that was named suits some marker that has matched. */
static int check_fields(struct session *session, struct line_error *error)
{
	int err;

	mutex_lock(&session->lock);
	err = session->ops->check ? session->ops->check(session, error) : 0;
	err = err ?: marker_filter_check(&session->where, &session->known, error);
	mutex_unlock(&session->lock);
	return err;
}

int marker_session_attach(struct session *session, struct line_error *error)
{
	session->probe.pattern = session->pattern;
	return marker_filter_resolve(&session->where, error) ?:
	       marker_probe_register(&session->probe) ?: check_fields(session, error);
}

/* From a probe's attach(). @name becomes the link's data, for detach() to free. */
void marker_session_add_name(struct marker_link *link, struct session_name *name)
{
	struct session *session = container_of(link->probe, struct session, probe);

	name->link = link;
	link->data = name;
	mutex_lock(&session->lock);
	list_add_tail(&name->node, &session->names);
	mutex_unlock(&session->lock);
}

/*
 * From a probe's connect(): bind the filter to @hook in @tests, which is zeroed. Do so
 * for a start too, to learn its fields. Return: what to give to filter_accepts().
 */
const struct bound_test *marker_session_bind(struct marker_hook *hook, struct bound_test *tests)
{
	struct session *session = container_of(hook->link->probe, struct session, probe);

	mutex_lock(&session->lock);
	marker_fields_learn(&session->known, hook);
	marker_filter_bind(tests, &session->where, hook);
	mutex_unlock(&session->lock);
	hook->wants_cgroup |= marker_filter_wants_cgroup(&session->where);
	return session->where.nr_tests ? tests : BOUND_ACCEPT;
}

/* @line is at what follows "enable". Return: the session, or an error. */
struct session *marker_session_start(const struct session_ops *ops, struct line *line)
{
	struct session *session = kvzalloc(ops->size, GFP_KERNEL);
	int err = session ? marker_line_pattern(line, session->pattern) : -ENOMEM;

	if (err) {
		kvfree(session);
		return ERR_PTR(err);
	}
	session->ops = ops;
	mutex_init(&session->lock);
	INIT_LIST_HEAD(&session->names);
	err = ops->start(session, line);
	if (!err)
		return session;
	marker_session_free(session);
	return ERR_PTR(err);
}

void marker_session_stop(struct session *session)
{
	if (session->ops->stop)
		session->ops->stop(session);
	else
		marker_probe_stop(&session->probe);
}

int marker_session_show(struct seq_file *m, struct session *session)
{
	struct line_error error;
	int err;

	if (session->ops->show_header)
		session->ops->show_header(m, session);
	/* There were no markers to judge by when it started. */
	if (check_fields(session, &error))
		marker_show_error(m, "warning", &error);
	mutex_lock(&session->lock);
	err = session->ops->show(m, session);
	mutex_unlock(&session->lock);
	return err;
}

/* Nobody may be showing it. */
void marker_session_free(struct session *session)
{
	marker_session_stop(session);
	marker_probe_unregister(&session->probe);
	session->ops->free(session);
	kvfree(session);
}
