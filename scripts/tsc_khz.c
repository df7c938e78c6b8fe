// SPDX-License-Identifier: GPL-2.0
/*
 * Print the rate of the host's TSC, which an emulated guest shares. On a busy
 * host the guest's own calibration can be wrong several times over.
 */
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

struct reading {
	double ticks;
	double ms;
};

/* Of several tries, the one least disturbed. */
static struct reading read_both(void)
{
	unsigned long long before, took, least = -1ULL;
	struct reading best = {};
	struct timespec now;

	for (int i = 0; i < 16; i++) {
		before = __rdtsc();
		clock_gettime(CLOCK_MONOTONIC_RAW, &now);
		took = __rdtsc() - before;
		if (took < least) {
			least = took;
			best = (struct reading){ before, now.tv_sec * 1e3 + now.tv_nsec / 1e6 };
		}
	}
	return best;
}

int main(void)
{
	struct reading first = read_both(), second;

	usleep(10000);
	second = read_both();
	printf("%.0f\n", (second.ticks - first.ticks) / (second.ms - first.ms));
	return 0;
}
