// SPDX-License-Identifier: GPL-2.0
/* Runs each test in a process of its own, and prints TAP. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"
#include "util/text.h"

struct test {
	const char *name;
	void (*body)(void);
};

static struct list tests;

void unit_register(const char *name, void (*body)(void))
{
	struct test *test = xzalloc(sizeof(*test));

	*test = (struct test){ name, body };
	list_add(&tests, test);
}

void unit_fail(const char *file, int line, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	printf("# %s:%d: %s\n", file, line, text_safe(xvasprintf(fmt, args)));
	va_end(args);
	exit(EXIT_FAILURE);
}

void unit_check_text(const char *file, int line, const char *actual, const char *expected)
{
	if (!actual || strcmp(actual, expected))
		unit_fail(file, line, "got '%s', expected '%s'", actual ?: "(null)", expected);
}

u64 random_u64(void)
{
	u64 high = (uint32_t)mrand48();

	return high << 32 | (uint32_t)mrand48();
}

u64 random_below(u64 limit)
{
	return random_u64() % limit;
}

u64 random_magnitude(int most_bits)
{
	int bits = 1 + random_below(most_bits);

	return random_u64() >> (64 - bits);
}

static bool passes(const struct test *test)
{
	int status;
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (!pid) {
		srand48(strtol(getenv("SEED") ?: "1", NULL, 0));
		test->body();
		exit(EXIT_SUCCESS);
	}
	return pid > 0 && waitpid(pid, &status, 0) == pid && !status;
}

int main(void)
{
	const struct test *test;
	bool all_passed = true;

	text_init();
	printf("1..%zu\n", tests.count);
	list_for_each(test, &tests) {
		bool passed = passes(test);

		printf("%sok %zu - %s\n", passed ? "" : "not ", test_at + 1, test->name);
		all_passed &= passed;
	}
	return all_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
