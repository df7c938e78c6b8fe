// SPDX-License-Identifier: GPL-2.0
/* build: -fPIE -pie -fomit-frame-pointer -pthread */
/* Each argument is a job for stk_load, fired from main(), outer() and inner(), or one of those below. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "stk.h"

static __frame void inner(const char *job)
{
	fire(job);
}

static __frame void outer(const char *job)
{
	inner(job);
}

static __frame void use_plugin(const char *path)
{
	void (**entry)(void);
	void *plugin;

	plugin = dlopen(path, RTLD_NOW);
	entry = plugin ? dlsym(plugin, "entry") : NULL;
	if (!entry)
		errx(EXIT_FAILURE, "%s", dlerror());
	printf("%p\n", *entry);
	(*entry)();
	dlclose(plugin);
}

static __frame void *in_thread(void *job)
{
	fire(job);
	return NULL;
}

static __frame void in_child(void)
{
	fire("hits 1");
	_exit(EXIT_SUCCESS);
}

static __frame void deep(void)
{
	char job[24 << 10] = "hits 1";

	fire(job);
}

static void on_trap(int number)
{
	_exit(number);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	for (int i = 1; i < argc; i++) {
		if (argv[i][0] == '/') {
			use_plugin(argv[i]);
		} else if (!strcmp(argv[i], "thread")) {
			pthread_create(&thread, NULL, in_thread, "hits 1");
			pthread_join(thread, NULL);
		} else if (!strcmp(argv[i], "fork")) {
			if (!fork())
				in_child();
			wait(NULL);
		} else if (!strcmp(argv[i], "deep")) {
			deep();
		} else if (!strcmp(argv[i], "catch")) {
			signal(SIGTRAP, on_trap);
		} else if (!strcmp(argv[i], "stop")) {
			raise(SIGSTOP);
		} else {
			outer(argv[i]);
		}
	}
	return EXIT_SUCCESS;
}
