/* SPDX-License-Identifier: GPL-2.0 */
/* One program or library, through libdw. Addresses are the file's own, as nm prints them. */
#ifndef KMARK_UNWIND_CODE_FILE_H
#define KMARK_UNWIND_CODE_FILE_H

#include "unwind.h"

struct code_file;

/* What the call frame information says of an address. */
struct frame_rule {
	bool needs_bp;		/* the frame is found from the frame pointer */
	bool is_signal;		/* its caller was interrupted, and made no call */
	bool is_outermost;
	u64 since;		/* the first address that it holds for */
	u64 bytes_above_sp;	/* to the caller's SP, if the frame is found from SP */
	u64 saved_bytes;	/* of registers, below the return address */
};

/* A file that cannot be read gives one that knows nothing. */
struct code_file *code_file_open(const struct unwind_mapping *mapping);
void code_file_close(void *file);
const char *code_file_path(const struct code_file *file);

bool code_file_address(const struct code_file *file, u64 file_offset, u64 *address);
/* The @size bytes at @address, or NULL. */
const unsigned char *code_file_bytes(const struct code_file *file, u64 address, size_t size);
/* The function's name, or NULL. */
const char *code_file_function(struct code_file *file, u64 address, u64 *start);
bool code_file_rule(struct code_file *file, u64 address, struct frame_rule *rule);
/* Turns @registers, of a frame at @address, into its caller's. Reads through @thread. */
bool code_file_step(struct code_file *file, u64 address, const struct unwind_thread *thread,
		    struct unwind_registers *registers);

#endif
