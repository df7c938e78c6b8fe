// SPDX-License-Identifier: GPL-2.0
/* A ring is another process's memory: nothing in it is trusted, and nothing waits for it. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "helper.h"
#include "util/file.h"
#include "util/index.h"
#include "util/units.h"

/* Threads inherit the poke from their makers, so a second pass finds few that lack it. */
#define THREAD_PASSES 3

void helpers_announce(void)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = getpid(), .l_len = 1 };
	int fd = open(STACK_READERS_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

	/* Without it, first hits may lack their descriptions, and are counted. */
	if (fd >= 0 && (fchmod(fd, 0644) || fcntl(fd, F_OFD_SETLK, &lock)))
		close(fd);
}

bool helper_is_ring(const char *path)
{
	return !strcmp(path, "/memfd:" STACK_RING_NAME " (deleted)");
}

/* The seal proves that it is a memfd, and that reading it can never fault. */
static struct stack_ring *map_ring(const char *path, struct stat *status)
{
	int fd = file_open_regular(path, O_RDWR, status), seals;
	struct stack_ring *ring = MAP_FAILED;

	if (fd < 0)
		return NULL;
	seals = fcntl(fd, F_GET_SEALS);
	if (seals >= 0 && seals & F_SEAL_SHRINK && !fstat(fd, status) &&
	    status->st_size == sizeof(*ring))
		ring = mmap(NULL, sizeof(*ring), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return ring == MAP_FAILED ? NULL : ring;
}

/* Returns whether it found a thread that is not in @seen. */
static bool open_pokes(struct helper *helper, const struct perf_reader *reader, pid_t pid,
		       struct index *seen)
{
	char *path __autofree = xasprintf("/proc/%d/task", pid);
	DIR *threads = opendir(path);
	const struct dirent *entry;
	bool found = false;

	while (threads && (entry = readdir(threads))) {
		u64 tid = strtoull(entry->d_name, NULL, 10);
		int fd;

		if (!tid || index_get(seen, tid))
			continue;
		index_put(seen, xmemdup(&tid, sizeof(tid)));
		found = true;
		fd = perf_open_poke(reader, tid, helper->handler, STACK_RING_MAGIC);
		if (fd < 0 && errno != ESRCH)
			note("cannot use the stack helper of thread %llu: %s", tid, strerror(errno));
		if (fd < 0)
			continue;
		helper->fds = must(reallocarray(helper->fds, helper->nr_fds + 1, sizeof(fd)));
		helper->fds[helper->nr_fds++] = fd;
	}
	if (threads)
		closedir(threads);
	return found;
}

struct helper *helper_attach(const struct perf_reader *reader, pid_t pid,
			     const struct unwind_mapping *mapping)
{
	char *path __autofree = unwind_mapped_path(pid, mapping);
	struct stat before, after;
	struct stack_ring *ring = pid == getpid() ? NULL : map_ring(path, &before);
	struct index seen = {};
	struct helper *helper;

	if (!ring)
		return NULL;
	helper = xzalloc(sizeof(*helper));
	*helper = (struct helper){ .users = 1, .ring = ring, .handler = ring->header.handler };
	for (int pass = 0; ring->header.magic == STACK_RING_MAGIC && pass < THREAD_PASSES; pass++)
		if (!open_pokes(helper, reader, pid, &seen))
			break;
	index_clear(&seen, free);

	/* Meanwhile the process may have run another program, or left its number to another. */
	if (!helper->nr_fds || stat(path, &after) || after.st_ino != before.st_ino) {
		helper_put(helper);
		return NULL;
	}
	for (size_t i = 0; i < helper->nr_fds; i++)
		ioctl(helper->fds[i], PERF_EVENT_IOC_ENABLE, 0);
	helper->attached_ns = now_ns();
	__atomic_store_n(&ring->header.attached, 1, __ATOMIC_RELAXED);
	return helper;
}

struct helper *helper_get(struct helper *helper)
{
	if (helper)
		helper->users++;
	return helper;
}

void helper_put(struct helper *helper)
{
	if (!helper || --helper->users)
		return;
	while (helper->nr_fds)
		close(helper->fds[--helper->nr_fds]);
	munmap(helper->ring, sizeof(*helper->ring));
	free(helper->fds);
	free(helper);
}

/* The acquires here pair with the releases in publish(), in lib/stack_helper.c. */
u64 helper_progress(const struct helper *helper)
{
	return __atomic_load_n(&helper->ring->header.finished, __ATOMIC_ACQUIRE);
}

enum description_state helper_find(const struct helper *helper, u64 tid, u64 ns,
				   struct description *description)
{
	u64 newest = __atomic_load_n(&helper->ring->header.begun, __ATOMIC_RELAXED);
	enum description_state state = NOT_YET;

	for (u64 age = 1; age <= MIN(newest, STACK_RING_ENTRIES); age++) {
		size_t index = (newest - age) % STACK_RING_ENTRIES;
		const struct stack_entry *shared = &helper->ring->entries[index];
		uint32_t sequence = __atomic_load_n(&shared->sequence, __ATOMIC_ACQUIRE);
		const struct stack_entry entry = *shared;

		/* Or the compiler may read the size anew, after it has been bounded. */
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		if (sequence & 1 || entry.tid != tid || entry.poked_ns < ns)
			continue;
		description->size = entry.since_ns > ns ? 0 : MIN(entry.size, STACK_RING_TEXT);
		description->truncated = entry.truncated;
		memcpy(description->text, helper->ring->texts[index], description->size);
		description->text[description->size] = '\0';
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		if (__atomic_load_n(&shared->sequence, __ATOMIC_RELAXED) != sequence)
			continue;
		if (entry.since_ns <= ns)
			return DESCRIBED;
		/* A later poke has been answered, so this one's answer is older, or lost. */
		state = NEVER;
	}
	return state;
}
