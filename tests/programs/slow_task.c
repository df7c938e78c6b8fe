// SPDX-License-Identifier: GPL-2.0
/*
 * usage: slow_task block | spin | hog	that job of slow_load.c, from a known stack
 *        slow_task loop KEY		start cmd_io, and spin in user mode
 *        slow_task bytes		have user memory copied, then unmap it
 *        slow_task impostor PID	leave a sleeping process with that id
 */
/* build: -fno-inline -fno-optimize-sibling-calls -fno-ipa-cp -fno-ipa-sra */
#include <alloca.h>
#include <err.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define JOBS "/proc/slow_load"
/* Makes the compiler believe that this memory is used. */
#define use(pointer) ({ asm volatile("" : : "r"(pointer) : "memory"); })

static void submit(const char *path, const char *job)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0 || write(fd, job, strlen(job)) < 0)
		err(1, "%s", job);
	close(fd);
}

/* Its locals are never written, so they keep the return addresses that decoy() left. */
static void inner(const char *job)
{
	char locals[2048];
	int fd = open(JOBS, O_WRONLY);

	use(alloca(job ? strlen(job) * 64 : 1));
	use(locals);
	while (job && !*job)
		use(locals);
	if (job && write(fd, job, strlen(job)) < 0)
		err(1, "%s", job);
	close(fd);
}

static void decoy(int depth)
{
	if (depth)
		decoy(depth - 1);
	else
		inner(NULL);
}

static void middle(const char *job)
{
	decoy(8);
	inner(job);
}

static void outer(const char *job)
{
	void (*call)(const char *job) = middle;

	use(&call);
	call(job);
}

static void offer(const char *address, int length)
{
	char job[64];

	snprintf(job, sizeof(job), "user %p %d", address, length);
	submit(JOBS, job);
}

/* The second page is never touched, and so is not resident. */
static void offer_bytes(void)
{
	size_t page = getpagesize();
	char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	for (size_t i = 0; i < page; i++)
		memory[i] = i;
	memcpy(memory, "whole", sizeof("whole"));
	memcpy(memory + page - 20, "edge", sizeof("edge"));
	offer(memory, 768);
	offer(memory + page - 20, 64);
	offer(memory + page, 64);
	memset(memory, 0, page);
	munmap(memory, 2 * page);
}

static void leave_impostor(pid_t pid)
{
	struct clone_args args = {
		.exit_signal = SIGCHLD,
		.set_tid = (unsigned long)&pid,
		.set_tid_size = 1,
	};
	long child = syscall(SYS_clone3, &args, sizeof(args));

	if (child < 0)
		err(1, "clone3");
	if (!child)
		pause();
}

int main(int argc, char **argv)
{
	char job[64];

	if (argc == 3 && !strcmp(argv[1], "impostor")) {
		leave_impostor(atoi(argv[2]));
	} else if (argc == 3) {
		snprintf(job, sizeof(job), "start %s", argv[2]);
		submit("/sys/module/cmd_load/parameters/run", job);
		outer("");
	} else if (argc == 2 && !strcmp(argv[1], "bytes")) {
		offer_bytes();
	} else if (argc == 2) {
		outer(argv[1]);
	}
	return 0;
}
