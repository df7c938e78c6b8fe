// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hook.h"
#include "util/child.h"
#include "util/units.h"

#define PATIENCE_NS	(2 * NSEC_PER_SEC)
#define POLL_MS		10
#define ARG_VARIABLE	"KMARK_ARG_"

struct call {
	char *text;
	struct list environment;
};

static void free_call(void *item)
{
	struct call *call = item;

	list_clear(&call->environment, free);
	free(call->text);
	free(call);
}

static bool is_overridden(const struct list *environment, const char *variable)
{
	const char *ours;

	list_for_each(ours, environment)
		if (!strncmp(ours, variable, strcspn(ours, "=") + 1))
			return true;
	return skip_prefix(variable, ARG_VARIABLE);
}

static void fill_environment(struct list *environment, const struct history *history)
{
	const struct record *head = history_head(history);

	list_add(environment, xasprintf("KMARK_TYPE=%s", history_type(history)));
	list_add(environment, xasprintf("KMARK_NAME=%s", record_text(head, "name")));
	list_add(environment, xasprintf("KMARK_DURATION_NS=%llu", history_ns(history)));
	list_add(environment, xasprintf("KMARK_PID=%s", record_text(head, "pid")));
	list_add(environment, xasprintf("KMARK_COMM=%s", record_text(head, "comm")));
	for (size_t i = 0; i < head->nr_fields; i++) {
		const char *name = skip_prefix(head->fields[i].key, RECORD_ARG);

		if (name)
			list_add(environment, xasprintf(ARG_VARIABLE "%s=%s", name, head->fields[i].value));
	}
	for (char **variable = environ; *variable; variable++)
		if (!is_overridden(environment, *variable))
			list_add(environment, xstrdup(*variable));
	list_add(environment, NULL);
}

static void start(struct hook *hook, const struct call *call)
{
	/* Unlike a pipe, a file cannot block us if the command does not read. */
	int input = memfd_create("report", MFD_CLOEXEC), error;
	const struct child child = {
		.argv = (char *[]){ "/bin/sh", "-c", (char *)hook->command, "sh", NULL },
		.environment = (char **)call->environment.items,
		.input = input,
		/* Standard output is for reports alone. */
		.output = STDERR_FILENO,
	};

	if (input < 0 || pwrite(input, call->text, strlen(call->text), 0) < 0)
		error = errno;
	else
		error = child_start(&child, &hook->running[hook->nr_running]);
	if (input >= 0)
		close(input);
	if (!error)
		hook->nr_running++;
	else if (!hook->skipped++)
		note("cannot run the command of --exec: %s", strerror(error));
}

/* Returns whether any command has ended. */
static bool reap(struct hook *hook)
{
	size_t before = hook->nr_running;

	for (size_t i = before; i--;) {
		int status = 0;

		if (!waitpid(hook->running[i], &status, WNOHANG))
			continue;
		hook->failed += status != 0;
		hook->running[i] = hook->running[--hook->nr_running];
	}
	return hook->nr_running < before;
}

static void start_waiting(struct hook *hook)
{
	struct list *waiting = &hook->waiting;

	while (waiting->count && hook->nr_running < HOOK_MOST_RUNNING) {
		start(hook, waiting->items[0]);
		free_call(waiting->items[0]);
		memmove(waiting->items, waiting->items + 1, --waiting->count * sizeof(void *));
	}
}

void hook_tend(struct hook *hook)
{
	reap(hook);
	start_waiting(hook);
}

void hook_run(struct hook *hook, const struct history *history, const char *text)
{
	struct call *call;

	if (!hook->command)
		return;
	if (hook->waiting.count == HOOK_MOST_WAITING) {
		hook->skipped++;
		return;
	}
	call = xzalloc(sizeof(*call));
	call->text = xstrdup(text);
	fill_environment(&call->environment, history);
	list_add(&hook->waiting, call);
	hook_tend(hook);
}

static bool is_interrupted(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM);
}

u64 hook_finish(struct hook *hook)
{
	u64 deadline = now_ns() + PATIENCE_NS;

	while (hook->nr_running && now_ns() < deadline && !is_interrupted()) {
		poll(NULL, 0, POLL_MS);
		if (reap(hook))
			deadline = now_ns() + PATIENCE_NS;
		start_waiting(hook);
	}
	if (hook->failed)
		note("the command of --exec failed %llu time%s", hook->failed, plural(hook->failed));
	if (hook->nr_running)
		note("leaving %zu command%s of --exec running", hook->nr_running,
		     plural(hook->nr_running));
	hook->skipped += hook->waiting.count;
	list_clear(&hook->waiting, free_call);
	return hook->skipped;
}
