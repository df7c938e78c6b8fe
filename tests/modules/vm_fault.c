// SPDX-License-Identifier: GPL-2.0
/* Misbehaves on request, to show that the VM runner notices. */
#include <linux/module.h>

static bool warn;
module_param(warn, bool, 0444);

static bool oops;
module_param(oops, bool, 0444);

static int *nowhere;

static int __init vm_fault_init(void)
{
	WARN(warn, "a warning on request\n");
	if (oops)
		WRITE_ONCE(*READ_ONCE(nowhere), 1);
	return 0;
}
module_init(vm_fault_init);

static void __exit vm_fault_exit(void)
{
}
module_exit(vm_fault_exit);

MODULE_DESCRIPTION("Warn or oops on request");
MODULE_LICENSE("GPL");
