// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel patches live code by way of a temporary int3. QEMU's multi-threaded
 * emulation can keep its translation of that int3 after the patch is complete, and
 * the guest then oopses on a breakpoint that is not in memory. Any static key can
 * set this off. Do what the instruction now in memory would have done.
 *
 * For scripts/vm alone: real CPUs need none of this.
 */
#include <linux/ftrace.h>
#include <linux/kdebug.h>
#include <linux/module.h>
#include <linux/uaccess.h>
#include <linux/utsname.h>
#include <asm/text-patching.h>

/* An int3 that is still in memory after this many tries is a real one. */
#define MAX_RETRIES 1000

static DEFINE_PER_CPU(unsigned int, retries);

struct patched_insn {
	u8 opcode;
	union {
		s8 rel8;
		s32 rel32;
	} __packed;
} __packed;

static __always_inline void emulate_call(struct pt_regs *regs, unsigned long next, s32 offset)
{
	int3_emulate_push(regs, next);
	int3_emulate_jmp(regs, next + offset);
}

/* Knows what jump labels, static calls and ftrace write. */
static notrace bool emulate(struct pt_regs *regs)
{
	static const u8 nop2[] = { 0x66, 0x90 };
	static const u8 nop5[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	unsigned long ip = regs->ip - INT3_INSN_SIZE;
	struct patched_insn insn;

	if (user_mode(regs) || copy_from_kernel_nofault(&insn, (void *)ip, sizeof(insn)))
		return false;
	if (!memcmp(&insn, nop2, sizeof(nop2)))
		int3_emulate_jmp(regs, ip + sizeof(nop2));
	else if (!memcmp(&insn, nop5, sizeof(nop5)))
		int3_emulate_jmp(regs, ip + sizeof(nop5));
	else if (insn.opcode == JMP8_INSN_OPCODE)
		int3_emulate_jmp(regs, ip + JMP8_INSN_SIZE + insn.rel8);
	else if (insn.opcode == JMP32_INSN_OPCODE)
		int3_emulate_jmp(regs, ip + JMP32_INSN_SIZE + insn.rel32);
	else if (insn.opcode == CALL_INSN_OPCODE)
		emulate_call(regs, ip + CALL_INSN_SIZE, insn.rel32);
	else
		return false;
	return true;
}

static notrace int stale_int3_notify(struct notifier_block *nb, unsigned long event, void *data)
{
	struct pt_regs *regs = ((struct die_args *)data)->regs;

	if (event != DIE_INT3 || user_mode(regs))
		return NOTIFY_DONE;

	if (emulate(regs)) {
		this_cpu_write(retries, 0);
		return NOTIFY_STOP;
	}

	/* The next patch may have begun, and then the kernel's own handler takes it. */
	if (this_cpu_inc_return(retries) > MAX_RETRIES)
		return NOTIFY_DONE;
	regs->ip -= INT3_INSN_SIZE;
	return NOTIFY_STOP;
}

static struct notifier_block stale_int3_notifier = { .notifier_call = stale_int3_notify };

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
/*
 * In 6.1, kprobes take an int3 that is not in memory before any notifier sees it,
 * and step back by one byte to try again: for ever. Have that land past it.
 */
static notrace void before_kprobes(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
				   struct ftrace_regs *call)
{
	struct pt_regs *regs = (struct pt_regs *)regs_get_kernel_argument(ftrace_get_regs(call), 0);

	if (emulate(regs))
		regs->ip += INT3_INSN_SIZE;
}

static int __init hook_kprobes(void)
{
	static struct ftrace_ops ops = { .func = before_kprobes, .flags = FTRACE_OPS_FL_SAVE_REGS };
	char function[] = "kprobe_int3_handler";

	if (!str_has_prefix(init_utsname()->release, "6.1."))
		return 0;
	return ftrace_set_filter(&ops, function, strlen(function), 0) ?: register_ftrace_function(&ops);
}
#else
#define hook_kprobes() 0
#endif

static int __init stale_int3_init(void)
{
	return hook_kprobes() ?: register_die_notifier(&stale_int3_notifier);
}
module_init(stale_int3_init);

MODULE_DESCRIPTION("Survive QEMU's stale translations of int3");
MODULE_LICENSE("GPL");
