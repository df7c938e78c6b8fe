/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Of a blocked thread, /proc tells SP and PC but not BP. Where no inner function
 * has saved BP, a frame that is found from BP must be found from the code instead.
 */
#ifndef KMARK_UNWIND_FRAME_POINTER_H
#define KMARK_UNWIND_FRAME_POINTER_H

#include "code_file.h"

enum call_kind { NOT_A_CALL, CALL_DIRECT, CALL_INDIRECT };

/* The instruction that ends at @return_address. Sets *@target for a direct call. */
enum call_kind call_before(const struct code_file *file, u64 return_address, u64 *target);
/* Where the function that is at @address, with a frame pointer set up, begins. */
bool function_start(struct code_file *file, u64 address, u64 *start);
/*
 * The bytes that a function's prologue leaves between SP and the return address.
 * alloca(), and arguments on the stack, add to them.
 */
u64 fixed_frame_size(const struct code_file *file, u64 start, u64 address,
		     const struct frame_rule *rule);

#endif
