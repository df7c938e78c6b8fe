// SPDX-License-Identifier: GPL-2.0
/*
 * A toy queue device. Each read of /dev/dq gives the next 300-byte message, and
 * one in every bad_every is malformed. samples/user/dispatcher.c hangs on that one:
 *
 *	kmark slow dq_message --silent 1s -- dispatcher
 */
#include <linux/delay.h>
#include <linux/fs.h>
#include <linux/marker.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/uaccess.h>

#define MESSAGE_SIZE 300

static unsigned int bad_every = 1000;
module_param(bad_every, uint, 0644);
MODULE_PARM_DESC(bad_every, "one message in this many is malformed; 0 for none");

static atomic_t last_id;

static void compose(char *message, unsigned int id)
{
	unsigned int period = READ_ONCE(bad_every);
	int used;

	used = scnprintf(message, MESSAGE_SIZE, "id=%u to=%s body=", id,
			 period && id % period == 0 ? "dispatcher" : "worker");
	for (; used < MESSAGE_SIZE; used++)
		message[used] = id + used;
}

static ssize_t dq_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	char message[MESSAGE_SIZE];
	unsigned int id;

	if (size < MESSAGE_SIZE)
		return -EMSGSIZE;
	usleep_range(1000, 2000);	/* for the next to arrive */
	id = atomic_inc_return(&last_id);
	compose(message, id);
	if (copy_to_user(buffer, message, MESSAGE_SIZE))
		return -EFAULT;

	/* The u says that this is user memory. The bytes are copied now, if a probe wants them. */
	trace_mark(dq_message, "id %u bytes %*puh", id, MESSAGE_SIZE, buffer);
	return MESSAGE_SIZE;
}

static const struct file_operations dq_operations = {
	.owner = THIS_MODULE,
	.read = dq_read,
};

static struct miscdevice dq_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "dq",
	.fops = &dq_operations,
};
module_misc_device(dq_device);

MODULE_DESCRIPTION("A toy queue device with a marker on its messages");
MODULE_LICENSE("GPL");
