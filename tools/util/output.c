// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "file.h"
#include "output.h"
#include "text.h"

static __noreturn void fail(const struct output *output)
{
	int error = errno;

	if (output->temporary)
		unlink(output->temporary);
	die("cannot write to %s: %s", text_safe(output->path), strerror(error));
}

static bool is_stdout(const struct stat *file)
{
	struct stat out;

	return !fstat(STDOUT_FILENO, &out) && file_is_same(&out, file);
}

static void check_directory(const struct output *output, const char *path)
{
	char *copy __autofree = xstrdup(path);

	if (eaccess(dirname(copy), W_OK | X_OK))
		fail(output);
}

void output_open(struct output *output, const char *path, enum output_mode mode)
{
	struct stat old;
	bool exists;

	*output = (struct output){ .path = "standard output", .mode = mode, .file = stdout };
	if (!path || !strcmp(path, "-"))
		return;
	exists = !stat(path, &old);
	if (exists && is_stdout(&old))
		return;
	*output = (struct output){ .path = path, .mode = mode };
	if (!exists && (errno != ENOENT || !*path))
		fail(output);
	if (exists ? S_ISDIR(old.st_mode) : path[strlen(path) - 1] == '/') {
		errno = EISDIR;
		fail(output);
	}
	if (mode == OUTPUT_REPLACE && (!exists || S_ISREG(old.st_mode))) {
		output->target = realpath(path, NULL) ?: xstrdup(path);
		check_directory(output, output->target);
	} else if (!exists) {
		check_directory(output, path);
	} else if (eaccess(path, W_OK)) {
		fail(output);
	}
}

void output_spare(const struct output *output, const char *input, const char *what)
{
	struct stat in, out;

	if (!output->file && !stat(output->path, &out) && S_ISREG(out.st_mode) && !stat(input, &in) &&
	    file_is_same(&in, &out))
		die_usage("-o would overwrite the %s, %s; name another file", what, text_safe(input));
}

static mode_t mode_to_keep(const char *path)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	return stat(path, &old) ? DEFFILEMODE & ~mask : old.st_mode & ACCESSPERMS;
}

static FILE *open_temporary(struct output *output)
{
	int fd;

	/* The suffix hides it from collectors that go by the extension. */
	output->temporary = xasprintf("%s.XXXXXX", output->target);
	fd = mkostemp(output->temporary, O_CLOEXEC);
	if (fd < 0 || fchmod(fd, mode_to_keep(output->target)))
		return NULL;
	return fdopen(fd, "w");
}

FILE *output_begin(struct output *output)
{
	if (!output->file)
		output->file = output->target ? open_temporary(output) : fopen(output->path, "we");
	if (!output->file)
		fail(output);
	return output->file;
}

static void close_file(struct output *output)
{
	if (output->file && output->file != stdout && fclose(output->file) && !output->reader_left)
		fail(output);
	output->file = NULL;
}

bool output_reader_left(struct output *output)
{
	if (output->mode == OUTPUT_LIVE && output->file && ferror(output->file) && errno == EPIPE)
		output->reader_left = true;
	return output->reader_left;
}

void output_end(struct output *output)
{
	if ((fflush(output->file) || ferror(output->file)) && !output_reader_left(output))
		fail(output);
	if (!output->temporary)
		return;
	close_file(output);
	if (rename(output->temporary, output->target))
		fail(output);
	free(output->temporary);
	output->temporary = NULL;
}

void output_close(struct output *output)
{
	close_file(output);
	free(output->target);
	output->target = NULL;
}
