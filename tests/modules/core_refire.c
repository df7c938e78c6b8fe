// SPDX-License-Identifier: GPL-2.0
/* A marker in code that copying a marker's string runs: the page fault handler. */
#include <linux/marker.h>
#include <linux/module.h>
#include <linux/tracepoint.h>
#include <linux/vmalloc.h>

static struct tracepoint *page_fault;
static const char *unmapped;

static void fire(void)
{
	long cookie = trace_mark_start(core_refire, "text %s", unmapped);

	trace_mark_end(core_refire, cookie, MARK_NOARGS);
}

static void fire_again(void *data, unsigned long address, struct pt_regs *regs, unsigned long code)
{
	if (address == (unsigned long)unmapped)
		fire();
}

static void find_page_fault(struct tracepoint *tp, void *data)
{
	if (!strcmp(tp->name, "page_fault_kernel"))
		page_fault = tp;
}

static int __init refire_init(void)
{
	char *page = vmalloc(PAGE_SIZE);
	int err;

	if (!page)
		return -ENOMEM;
	unmapped = page + PAGE_SIZE;	/* its guard */
	for_each_kernel_tracepoint(find_page_fault, NULL);
	err = page_fault ? tracepoint_probe_register(page_fault, fire_again, NULL) : -ENODEV;
	if (!err) {
		fire();
		tracepoint_probe_unregister(page_fault, fire_again, NULL);
		tracepoint_synchronize_unregister();
	}
	vfree(page);
	return err;
}
module_init(refire_init);

static void __exit refire_exit(void)
{
}
module_exit(refire_exit);

MODULE_DESCRIPTION("Fire a marker from the fault that its own string causes");
MODULE_LICENSE("GPL");
