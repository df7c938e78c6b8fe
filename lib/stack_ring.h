/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the stack-helper library and kmark share: a ring of descriptions in a
 * sealed memfd. Mapping it is how a process registers. Writers never wait, and
 * overwrite the oldest entry; readers take nothing out, so there may be many.
 */
#ifndef KMARK_STACK_RING_H
#define KMARK_STACK_RING_H

#include <stdint.h>

#define STACK_RING_NAME		"kmark-stack-helper"
#define STACK_RING_MAGIC	0x6b6d61726b000001ULL	/* also the pokes' sig_data */
#define STACK_RING_ENTRIES	1024
#define STACK_RING_TEXT		2048
/* Each running kmark stacks holds a write lock on some byte of this file. */
#define STACK_READERS_FILE	"/run/kmark-stacks.lock"

/*
 * It describes the hits of thread @tid from @since_ns, when its previous poke
 * was over, to @poked_ns. No user code has run between those hits and the poke.
 */
struct stack_entry {
	uint32_t sequence;	/* odd while it is being written */
	uint32_t tid;
	uint64_t since_ns, poked_ns;
	uint32_t size;		/* of its text: names, each ending in NUL */
	uint32_t truncated;
};

struct stack_ring_header {
	uint64_t magic;
	uint64_t handler;	/* the address of the library's SIGTRAP handler */
	uint64_t begun, finished;	/* entries, ever */
	uint32_t attached;	/* set by kmark */
};

struct stack_ring {
	struct stack_ring_header header;
	struct stack_entry entries[STACK_RING_ENTRIES];
	char texts[STACK_RING_ENTRIES][STACK_RING_TEXT];
};

#endif
