// SPDX-License-Identifier: GPL-2.0
/*
 * Short-lived processes that read from two functions. Only one reaches the disk:
 *
 *	modprobe blk_markers
 *	kmark stacks blk_read -- blk_readers 200 /mnt/settings /mnt/records
 */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define BLOCK		4096
#define AT_ONCE		4
/* Or the compiler would fold these small functions into their caller. */
#define __separate	__attribute((noipa))

static _Alignas(BLOCK) char block[BLOCK];

static __separate void read_cached(const char *path)
{
	int fd = open(path, O_RDONLY);

	if (fd < 0 || read(fd, block, BLOCK) < 0)
		err(EXIT_FAILURE, "%s", path);
	close(fd);
}

static __separate void read_uncached(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECT);

	if (fd < 0 || read(fd, block, BLOCK) < 0)
		err(EXIT_FAILURE, "%s", path);
	close(fd);
}

static void wait_for_one(void)
{
	int status;

	if (wait(&status) < 0 || status)
		errx(EXIT_FAILURE, "a reader failed");
}

int main(int argc, char **argv)
{
	long count = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
	int running = 0;

	if (count < 1)
		errx(2, "usage: blk_readers COUNT CACHED_FILE UNCACHED_FILE");
	if (count == 1) {
		read_cached(argv[2]);
		read_uncached(argv[3]);
		return EXIT_SUCCESS;
	}
	argv[1] = "1";
	for (; count; count--, running++) {
		int error;

		if (running == AT_ONCE) {
			wait_for_one();
			running--;
		}
		error = posix_spawnp(NULL, argv[0], NULL, NULL, argv, environ);
		if (error)
			errx(EXIT_FAILURE, "%s: %s", argv[0], strerror(error));
	}
	while (running--)
		wait_for_one();
	return EXIT_SUCCESS;
}
