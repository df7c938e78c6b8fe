// SPDX-License-Identifier: GPL-2.0
/*
 * A workload for the tests of kmark slow. Write to /proc/slow_load:
 *   many TIMES EVERY MS	intervals with two steps; one in EVERY sleeps
 *   sleep MS RET		one that sleeps
 *   copy			one whose text and bytes are overwritten as it goes
 *   steps STEPS TIMES		ones with steps of 200 bytes
 *   user ADDRESS LENGTH	one that carries user memory
 *   text TEXT			one that carries the text
 *   block, spin, hog		one that lasts until "release": in uninterruptible sleep,
 *				running, or asleep with its mmap_lock
 */
#include <linux/completion.h>
#include <linux/delay.h>
#include <linux/marker.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/uaccess.h>

static DECLARE_COMPLETION(released);

static void work(unsigned int number, unsigned int ms, int ret)
{
	long cookie = trace_mark_start(slow_work, "number %u", number);

	trace_mark_step(slow_work, cookie, before, "ms %u", ms);
	if (ms)
		msleep(ms);
	trace_mark_step(slow_work, cookie, after, MARK_NOARGS);
	trace_mark_end(slow_work, cookie, "ret %d", ret);
}

static char *fill(char *buffer, size_t size, char letter)
{
	memset(buffer, letter, size - 1);
	buffer[size - 1] = '\0';
	return buffer;
}

static noinline void copy(void)
{
	char text[101], bytes[41];
	long cookie;

	cookie = trace_mark_start(slow_copy, "text %s bytes %40ph", fill(text, sizeof(text), 'a'),
				  fill(bytes, sizeof(bytes), 'A'));
	trace_mark_step(slow_copy, cookie, middle, "text %s bytes %40ph",
			fill(text, sizeof(text), 'b'), fill(bytes, sizeof(bytes), 'B'));
	fill(bytes, sizeof(bytes), 'C');
	trace_mark_end(slow_copy, cookie, "word %s", fill(text, 3, 'c'));
}

static noinline void take_steps(unsigned int steps)
{
	long cookie = trace_mark_start(slow_steps, "steps %u", steps);
	static const char bytes[200];
	unsigned int i;

	for (i = 0; i < steps; i++)
		trace_mark_step(slow_steps, cookie, next, "i %u bytes %*ph", i, 200, bytes);
	trace_mark_end(slow_steps, cookie, MARK_NOARGS);
}

static noinline void carry_user_memory(const char __user *address, int length)
{
	trace_mark_scope(slow_user, "string %pus bytes %*puh", address, length, address + 16);
}

static noinline void carry_text(const char *text)
{
	trace_mark_scope(slow_text, "text %s", text);
}

static noinline void slow_wait(const char *how)
{
	long cookie = trace_mark_start(slow_wait, "how %s", how);
	bool hog = !strcmp(how, "hog");

	if (hog)
		mmap_write_lock(current->mm);
	trace_mark_step(slow_wait, cookie, waiting, "tries %d", 1);
	while (!strcmp(how, "spin") && !completion_done(&released))
		cond_resched();
	wait_for_completion(&released);
	if (hog)
		mmap_write_unlock(current->mm);
	trace_mark_end(slow_wait, cookie, MARK_NOARGS);
}

static ssize_t run(struct file *file, const char __user *buffer, size_t size, loff_t *position)
{
	unsigned int times, every, ms, steps, i;
	unsigned long address;
	char job[200] = "";
	int number;

	if (size >= sizeof(job) || copy_from_user(job, buffer, size))
		return -EINVAL;
	if (sscanf(job, "many %u %u %u", &times, &every, &ms) == 3 && every) {
		for (i = 1; i <= times; i++) {
			work(i, i % every ? 0 : ms, 0);
			cond_resched();
		}
	} else if (sscanf(job, "sleep %u %d", &ms, &number) == 2) {
		work(ms, ms, number);
	} else if (!strcmp(job, "copy")) {
		copy();
	} else if (sscanf(job, "steps %u %u", &steps, &times) == 2) {
		while (times--)
			take_steps(steps);
	} else if (sscanf(job, "user %lx %d", &address, &number) == 2) {
		carry_user_memory((const char __user *)address, number);
	} else if (str_has_prefix(job, "text ")) {
		carry_text(job + strlen("text "));
	} else if (!strcmp(job, "block") || !strcmp(job, "spin") || !strcmp(job, "hog")) {
		slow_wait(job);
	} else if (!strcmp(job, "release")) {
		complete_all(&released);
	} else {
		return -EINVAL;
	}
	return size;
}

static const struct proc_ops operations = { .proc_write = run };

static int __init slow_load_init(void)
{
	return proc_create("slow_load", 0200, NULL, &operations) ? 0 : -ENOMEM;
}
module_init(slow_load_init);

static void __exit slow_load_exit(void)
{
	complete_all(&released);
	remove_proc_entry("slow_load", NULL);
}
module_exit(slow_load_exit);

MODULE_DESCRIPTION("A workload for the tests of kmark slow");
MODULE_LICENSE("GPL");
