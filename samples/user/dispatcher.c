// SPDX-License-Identifier: GPL-2.0
/*
 * Hands out the messages of /dev/dq (samples/dq_queue.c). It has a bug to find:
 * a message that is addressed to the dispatcher itself makes it take its lock twice.
 */
/* build: -pthread -fno-inline -fno-optimize-sibling-calls */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define MESSAGE_SIZE 300

static pthread_mutex_t routes_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned long routes_version, delivered;

static void update_routes(void)
{
	pthread_mutex_lock(&routes_lock);
	routes_version++;
	pthread_mutex_unlock(&routes_lock);
}

static void route_message(const char *message)
{
	pthread_mutex_lock(&routes_lock);
	if (strstr(message, " to=dispatcher "))
		update_routes();
	else
		delivered++;
	pthread_mutex_unlock(&routes_lock);
}

static void *dispatch(void *device)
{
	char message[MESSAGE_SIZE + 1] = "";
	int fd = open(device, O_RDONLY);

	if (fd < 0)
		err(1, "cannot open %s; is dq_queue.ko loaded?", (char *)device);
	while (read(fd, message, MESSAGE_SIZE) == MESSAGE_SIZE)
		route_message(message);
	err(1, "cannot read a message after %lu", delivered);
}

int main(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, dispatch, "/dev/dq"))
		errx(1, "cannot start a thread");
	return pthread_join(thread, NULL);
}
