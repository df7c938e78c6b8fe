// SPDX-License-Identifier: GPL-2.0
#include "user_sample.h"

#ifdef __aarch64__
#define PERF_REGISTERS 0x1ffffffffULL	/* X0 to X30, SP and PC */
#else
#define PERF_REGISTERS 0xff01ffULL	/* AX to IP, and R8 to R15 */
#endif

void user_sample_request(struct perf_event_attr *attr, size_t stack_bytes)
{
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user = PERF_REGISTERS;
	attr->sample_stack_user = stack_bytes;
}

/* The layout is that of PERF_RECORD_SAMPLE in <linux/perf_event.h>. */
struct user_sample user_sample_parse(const u64 *word)
{
	struct user_sample sample = {};
	u64 abi = *word++, room;

	if (abi == PERF_SAMPLE_REGS_ABI_NONE)
		return sample;
#if defined(__x86_64__) || defined(__aarch64__)
	sample.can_unwind = abi == PERF_SAMPLE_REGS_ABI_64;
#endif
	sample.registers = word;
	word += __builtin_popcountll(PERF_REGISTERS);
	room = *word++;
	sample.stack = (const char *)word;
	sample.stack_size = room ? word[room / sizeof(*word)] : 0;
	return sample;
}

static bool read_copy(void *context, u64 address, u64 *word)
{
	const struct user_sample *sample = context;
	/* perf and DWARF agree on the number of SP. */
	u64 offset = address - sample->registers[UNWIND_SP];

	if (offset > sample->stack_size || sample->stack_size - offset < sizeof(*word))
		return false;
	memcpy(word, sample->stack + offset, sizeof(*word));
	return true;
}

struct unwind_thread user_sample_thread(struct user_sample *sample)
{
	/* On x86, perf's order is AX, BX, CX, DX, SI, DI, BP, SP, IP, R8 and so on. */
	static const int numbers[] = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15 };
	struct unwind_thread thread = { .read = read_copy, .context = sample };

	for (int i = 0; i < UNWIND_NR_REGISTERS; i++)
		unwind_set_register(&thread.registers, UNWIND_IS_X86 ? numbers[i] : i,
				    sample->registers[i]);
	return thread;
}
