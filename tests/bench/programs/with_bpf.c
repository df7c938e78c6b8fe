// SPDX-License-Identifier: GPL-2.0
/*
 * usage: with_bpf OBJECT COMMAND
 * Run a shell command with a BPF peer attached, then print how many intervals it counted.
 */
/* build: -lbpf */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

/* Every value in "histograms" begins with this many counters. */
#define BUCKETS 64
#define MAX_KEY_WORDS 2

static __u64 total_count(const struct bpf_map *map)
{
	size_t words = bpf_map__value_size(map) / sizeof(__u64);
	int cpus = libbpf_num_possible_cpus(), fd = bpf_map__fd(map);
	__u64 *values = calloc(cpus * words, sizeof(*values));
	__u64 key[MAX_KEY_WORDS], *previous = NULL, total = 0;

	if (!values)
		err(1, "calloc");
	for (; !bpf_map_get_next_key(fd, previous, key); previous = key) {
		if (bpf_map_lookup_elem(fd, key, values))
			err(1, "cannot read a histogram");
		for (int cpu = 0; cpu < cpus; cpu++)
			for (int i = 0; i < BUCKETS; i++)
				total += values[cpu * words + i];
	}
	free(values);
	return total;
}

int main(int argc, char **argv)
{
	struct bpf_program *program;
	struct bpf_object *object;
	struct bpf_map *map;

	if (argc != 3)
		errx(2, "usage: with_bpf OBJECT COMMAND");
	object = bpf_object__open(argv[1]);
	if (!object || bpf_object__load(object))
		err(1, "cannot load %s", argv[1]);
	map = bpf_object__find_map_by_name(object, "histograms");
	if (!map)
		errx(1, "%s has no map named histograms", argv[1]);
	bpf_object__for_each_program(program, object)
		if (!bpf_program__attach(program))
			err(1, "cannot attach %s", bpf_program__name(program));

	if (system(argv[2]))
		errx(1, "the command failed");
	printf("%llu\n", total_count(map));
	return 0;
}
