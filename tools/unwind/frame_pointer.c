// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <sys/param.h>

#include "frame_pointer.h"

#define LONGEST_CALL	7
#define LONGEST_SUB	7
#define PROLOGUE_BYTES	64
#define MOST_RULES	256

static int32_t immediate32(const unsigned char *code)
{
	int32_t value;

	memcpy(&value, code, sizeof(value));
	return value;
}

/* The length of "call *OPERAND" (ff /2), or 0 for another instruction. */
static int indirect_call_length(const unsigned char *code, int room)
{
	int mod = code[1] >> 6, base = code[1] & 7, length = 2;

	if (code[0] != 0xff || (code[1] >> 3 & 7) != 2)
		return 0;
	if (mod == 3)
		return length;
	if (base == 4 && room > length)
		base = code[length++] & 7;
	if (mod == 1)
		return length + 1;
	return mod == 2 || base == 5 ? length + 4 : length;
}

enum call_kind call_before(const struct code_file *file, u64 return_address, u64 *target)
{
	const unsigned char *end = code_file_bytes(file, return_address - LONGEST_CALL,
						   LONGEST_CALL);

	if (!end)
		return NOT_A_CALL;
	end += LONGEST_CALL;
	*target = return_address + immediate32(end - 4);
	if (end[-5] == 0xe8 && code_file_bytes(file, *target, 1))
		return CALL_DIRECT;
	for (int length = 2; length <= LONGEST_CALL; length++)
		if (indirect_call_length(end - length, length) == length)
			return CALL_INDIRECT;
	return NOT_A_CALL;
}

/* Goes back to the "push %rbp" by the call frame information, which strip leaves in. */
bool function_start(struct code_file *file, u64 address, u64 *start)
{
	struct frame_rule rule;
	bool pushed = false;

	for (int i = 0; i < MOST_RULES && code_file_rule(file, address, &rule); i++) {
		if (pushed && rule.bytes_above_sp == sizeof(u64)) {
			*start = rule.since;
			return true;
		}
		pushed = rule.bytes_above_sp == 2 * sizeof(u64);
		address = rule.since - 1;
	}
	return false;
}

u64 fixed_frame_size(const struct code_file *file, u64 start, u64 address,
		     const struct frame_rule *rule)
{
	size_t length = MIN(address - start, PROLOGUE_BYTES);
	const unsigned char *code = code_file_bytes(file, start, length + LONGEST_SUB);

	for (size_t i = 0; code && i < length; i++) {
		/* sub $imm8,%rsp; add $-128,%rsp; sub $imm32,%rsp */
		if (!memcmp(code + i, "\x48\x83\xec", 3))
			return rule->saved_bytes + code[i + 3];
		if (!memcmp(code + i, "\x48\x83\xc4\x80", 4))
			return rule->saved_bytes + 128;
		if (!memcmp(code + i, "\x48\x81\xec", 3))
			return rule->saved_bytes + immediate32(code + i + 3);
	}
	return rule->saved_bytes;
}
