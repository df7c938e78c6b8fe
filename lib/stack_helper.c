// SPDX-License-Identifier: GPL-2.0
/* Run a runtime's stack helper when kmark pokes a thread, and publish what it says. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "kmark_stack.h"
#include "stack_ring.h"

#define ATTACH_PATIENCE_NS	5000000000ULL

/* From <asm/siginfo.h>, which clashes with <signal.h>. The fields follow si_addr. */
#define PERF_TRAP_CODE	6
#define PERF_TRAP_ASYNC	1

struct perf_trap {
	unsigned long data;
	uint32_t type, flags;
};

struct kmark_stack {
	uint32_t size;
	bool truncated;
	char text[STACK_RING_TEXT];
};

static kmark_stack_helper *helper;
static void *helper_data;
static struct stack_ring *ring;
static struct sigaction previous;
/* The default model may allocate, which a signal handler must not. */
static __thread uint64_t last_poke_ns __attribute__((tls_model("initial-exec")));

static uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

bool kmark_stack_add(struct kmark_stack *stack, const char *name)
{
	size_t size = strnlen(name, STACK_RING_TEXT) + 1;

	stack->truncated |= size > sizeof(stack->text) - stack->size;
	if (stack->truncated)
		return false;
	memcpy(stack->text + stack->size, name, size);
	stack->size += size;
	return true;
}

static void publish(struct stack_ring *to, const struct kmark_stack *stack, uint64_t poked_ns)
{
	/* An entry is passed over while its writer is preempted, and for good if that was killed. */
	for (int tries = 0; tries < STACK_RING_ENTRIES; tries++) {
		size_t index = __atomic_fetch_add(&to->header.begun, 1, __ATOMIC_RELAXED) %
			       STACK_RING_ENTRIES;
		struct stack_entry *entry = &to->entries[index];
		uint32_t sequence = __atomic_fetch_or(&entry->sequence, 1, __ATOMIC_ACQUIRE);

		if (sequence & 1)
			continue;
		/* This and the releases below pair with the acquires in tools/stacks/helper.c. */
		__atomic_thread_fence(__ATOMIC_RELEASE);
		entry->tid = gettid();
		entry->since_ns = last_poke_ns;
		entry->poked_ns = poked_ns;
		entry->size = stack->size;
		entry->truncated = stack->truncated;
		memcpy(to->texts[index], stack->text, stack->size);
		__atomic_store_n(&entry->sequence, sequence + 2, __ATOMIC_RELEASE);
		__atomic_fetch_add(&to->header.finished, 1, __ATOMIC_RELEASE);
		return;
	}
}

static void pass_on(int number, siginfo_t *info, void *context)
{
	if (previous.sa_handler == SIG_DFL) {
		signal(number, SIG_DFL);
		raise(number);
	} else if (previous.sa_handler == SIG_IGN) {
		return;
	} else if (previous.sa_flags & SA_SIGINFO) {
		previous.sa_sigaction(number, info, context);
	} else {
		previous.sa_handler(number);
	}
}

static void handle_trap(int number, siginfo_t *info, void *context)
{
	/* Pairs with the release in kmark_stack_register(). */
	struct stack_ring *to = __atomic_load_n(&ring, __ATOMIC_ACQUIRE);
	uint64_t poked_ns = monotonic_ns();
	int saved_errno = errno;
	struct kmark_stack stack;
	struct perf_trap trap;

	memcpy(&trap, (char *)info + offsetof(siginfo_t, si_addr) + sizeof(void *), sizeof(trap));
	if (info->si_code != PERF_TRAP_CODE || trap.data != STACK_RING_MAGIC) {
		pass_on(number, info, context);
		return;
	}
	/* If the signal was blocked, the thread has moved on since the hit. */
	if (to && !(trap.flags & PERF_TRAP_ASYNC)) {
		stack.size = 0;
		stack.truncated = false;
		helper(&stack, helper_data);
		publish(to, &stack, poked_ns);
	}
	last_poke_ns = monotonic_ns();
	errno = saved_errno;
}

/* kmark looks as soon as it is mapped, so the header goes in first. */
static struct stack_ring *create_ring(void)
{
	const struct stack_ring_header header = {
		.magic = STACK_RING_MAGIC,
		.handler = (uintptr_t)handle_trap,
	};
	int fd = memfd_create(STACK_RING_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	void *memory = MAP_FAILED;

	if (fd < 0)
		return NULL;
	if (!ftruncate(fd, sizeof(*ring)) && write(fd, &header, sizeof(header)) == sizeof(header) &&
	    !fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL))
		memory = mmap(NULL, sizeof(*ring), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return memory == MAP_FAILED ? NULL : memory;
}

/* Or a short-lived process would be gone before kmark had noticed it. */
static void wait_for_reader(void)
{
	uint64_t deadline = monotonic_ns() + ATTACH_PATIENCE_NS;
	int fd = open(STACK_READERS_FILE, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	while (!__atomic_load_n(&ring->header.attached, __ATOMIC_RELAXED) &&
	       monotonic_ns() < deadline) {
		struct flock lock = { .l_type = F_RDLCK };

		if (fcntl(fd, F_OFD_GETLK, &lock) || lock.l_type == F_UNLCK)
			break;
		usleep(2000);
	}
	close(fd);
}

int kmark_stack_register(kmark_stack_helper *function, void *data)
{
	const struct sigaction action = {
		.sa_sigaction = handle_trap,
		.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK,
	};
	kmark_stack_helper *none = NULL;
	struct stack_ring *created;

	if (!function || !__atomic_compare_exchange_n(&helper, &none, function, false,
						      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
		errno = function ? EBUSY : EINVAL;
		return -1;
	}
	created = create_ring();
	if (!created) {
		__atomic_store_n(&helper, NULL, __ATOMIC_RELAXED);
		return -1;
	}
	helper_data = data;
	/* Pairs with the acquire in handle_trap(). */
	__atomic_store_n(&ring, created, __ATOMIC_RELEASE);
	sigaction(SIGTRAP, &action, &previous);
	wait_for_reader();
	return 0;
}
