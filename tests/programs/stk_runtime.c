// SPDX-License-Identifier: GPL-2.0
/* build: -pthread -lkmark-stack -Wl,-rpath,\$ORIGIN/../lib */
/* A runtime that is linked with the stack-helper library. The argument says what it does. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include <kmark_stack.h>

#include "stk.h"

#define THREADS 3

static __thread const char *function;

static void describe(struct kmark_stack *stack, void *mode)
{
	if (!strcmp(mode, "crash"))
		raise(SIGSEGV);
	if (!strcmp(mode, "hang") && !close(creat("hanging", 0600)))
		pause();
	kmark_stack_add(stack, function);
}

static void run(const char *name, const char *job)
{
	function = name;
	fire(job);
}

/* The same native stack under two names: "aN" gets N hits in a call, and "bN" one. */
static void *work(void *number)
{
	char a[8], b[8], job[16];

	snprintf(a, sizeof(a), "a%d", *(int *)number);
	snprintf(b, sizeof(b), "b%d", *(int *)number);
	snprintf(job, sizeof(job), "hits %d", *(int *)number);
	for (int i = 0; i < 2 * 10; i++)
		run(i % 2 ? b : a, i % 2 ? "hits 1" : job);
	return NULL;
}

static void run_threads(void)
{
	static int numbers[THREADS] = { 1, 2, 3 };
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, work, &numbers[i]);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

/* @trap is what the child makes of SIGTRAP, if anything. */
static void run_child(const char *name, void (*trap)(int))
{
	int status;

	if (!fork()) {
		if (trap != SIG_ERR)
			signal(SIGTRAP, trap);
		run(name, "hits 1");
		_exit(EXIT_SUCCESS);
	}
	if (wait(&status) < 0 || status)
		errx(EXIT_FAILURE, "%s was signalled", name);
}

static void run_blocked(void)
{
	sigset_t trap;

	sigemptyset(&trap);
	sigaddset(&trap, SIGTRAP);
	sigprocmask(SIG_BLOCK, &trap, NULL);
	run("blocked", "hits 1");
	sigprocmask(SIG_UNBLOCK, &trap, NULL);
}

int main(int argc, char **argv)
{
	if (argc < 2 || kmark_stack_register(describe, argv[1]))
		errx(EXIT_FAILURE, "cannot register");
	if (!strcmp(argv[1], "threads")) {
		run_threads();
	} else if (!strcmp(argv[1], "family")) {
		run_child("forked", SIG_ERR);
		run_child("reset", SIG_DFL);
		run_child("replaced", _exit);
		run_blocked();
		run("napping", "nap 100");
		run("waiting", "keyed_io 0");
		execlp("stk_user", "stk_user", "catch", "hits 1", NULL);
		err(EXIT_FAILURE, "stk_user");
	} else if (!strcmp(argv[1], "sleep")) {
		run("sleeping", "nap 600000");
	} else if (!strcmp(argv[1], "trap")) {
		raise(SIGTRAP);
	} else {
		if (!strcmp(argv[1], "early"))
			raise(SIGSTOP);
		run(argv[1], "hits 1");
	}
	return EXIT_SUCCESS;
}
