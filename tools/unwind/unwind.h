/* SPDX-License-Identifier: GPL-2.0 */
/* User stacks of x86-64 and arm64, unwound and named by libdw. It reads local files only. */
#ifndef KMARK_UNWIND_H
#define KMARK_UNWIND_H

#include <elf.h>
#include <sys/types.h>

#include "util/map.h"

/* Registers go by DWARF's numbers. */
#ifdef __aarch64__
enum { UNWIND_BP = 29, UNWIND_SP = 31, UNWIND_PC = 32, UNWIND_NR_REGISTERS };
#define UNWIND_MACHINE		EM_AARCH64
#define UNWIND_PC_MASK		0xffffffffffffULL	/* a signature may lie above */
#else
enum { UNWIND_BP = 6, UNWIND_SP = 7, UNWIND_PC = 16, UNWIND_NR_REGISTERS };
#define UNWIND_MACHINE		EM_X86_64
#define UNWIND_PC_MASK		(~0ULL)
#endif
#define UNWIND_IS_X86		(UNWIND_MACHINE == EM_X86_64)

struct unwind_registers {
	u64 value[UNWIND_NR_REGISTERS];
	u64 known;	/* a bit for each */
};

/* An executable mapping. */
struct unwind_mapping {
	u64 address, length, offset;
	const char *path;	/* as the kernel shows it; "[vdso]" is understood */
	const char *open_as;	/* another way to the same file, or NULL */
	u64 inode;		/* tells files of one path apart; may be 0 */
};

struct unwind_thread {
	struct unwind_registers registers;	/* at least SP and PC */
	const struct list *mappings;		/* where they overlap, the later one holds */
	bool (*read)(void *context, u64 address, u64 *word);
	void *context;
};

/* Its strings last as long as the unwinder. */
struct unwind_frame {
	u64 address;		/* within the call, for all frames but an interrupted one */
	const char *function;	/* or NULL */
	const char *path;	/* NULL outside the mappings, and for anonymous ones */
	u64 offset;		/* into the function or, without one, into the file */
	bool inferred;		/* found with no frame pointer to go by: see frame_pointer.h */
};

/* Keeps the files that it has opened. All zeroes is a new one. */
struct unwinder {
	struct map files;
};

/*
 * Fills in up to @room frames, the innermost first, and returns their number.
 * *@complete says whether the last is the thread's outermost.
 */
size_t unwind(struct unwinder *unwinder, const struct unwind_thread *thread,
	      struct unwind_frame *frames, size_t room, bool *complete);
/* Names one address. For a return address, pass one less. */
struct unwind_frame unwind_name(struct unwinder *unwinder, const struct list *mappings,
				u64 address);
void unwinder_clear(struct unwinder *unwinder);

/* Reads a line of /proc/PID/maps, without its newline. The path points into @line. */
bool unwind_parse_mapping(const char *line, struct unwind_mapping *mapping, bool *executable);
/* A way to @mapping's file even in a container, or once it is replaced. For the caller to free. */
char *unwind_mapped_path(pid_t pid, const struct unwind_mapping *mapping);
void unwind_set_register(struct unwind_registers *registers, int number, u64 value);

#endif
