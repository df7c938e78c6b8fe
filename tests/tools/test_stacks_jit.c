// SPDX-License-Identifier: GPL-2.0
#include "stacks/jit.h"
#include "unit.h"

static void read_text(struct jit_map *map, const char *text)
{
	FILE *file = fmemopen((void *)text, strlen(text), "r");

	jit_read(map, file);
	fclose(file);
}

TEST(a_jit_map_is_read_as_it_grows)
{
	struct jit_map map = {};

	read_text(&map, "1000 10 JS:*f a.js:1\r\n\nnonsense\n0x2000 0x10 g\n3000 10 ha");
	CHECK_TEXT(jit_name(&map, 0x100f), "JS:*f a.js:1");
	CHECK_TEXT(jit_name(&map, 0x2000), "g");
	CHECK(!jit_name(&map, 0x1010) && !jit_name(&map, 0x3000));
	read_text(&map, "1000 10 JS:*f a.js:1\r\n\nnonsense\n0x2000 0x10 g\n3000 10 half\n");
	CHECK_TEXT(jit_name(&map, 0x3000), "half");
	jit_clear(&map);
}

TEST(new_jit_code_replaces_all_that_it_overlaps)
{
	enum { SPACE = 512, LINES = 300, LONGEST = 40 };
	char *text __autofree = NULL;
	struct jit_map map = {};
	int owner[SPACE + LONGEST] = {};

	for (int line = 1; line <= LINES; line++) {
		u64 start = random_below(SPACE), size = 1 + random_below(LONGEST);

		append(&text, "%llx %llx %d\n", start, size, line);
		for (u64 at = start; at < start + size; at++) {
			int old = owner[at];

			for (size_t i = 0; old && i < ARRAY_SIZE(owner); i++)
				owner[i] = owner[i] == old ? 0 : owner[i];
			owner[at] = line;
		}
	}
	read_text(&map, text);
	for (size_t at = 0; at < ARRAY_SIZE(owner); at++)
		CHECK(strtol(jit_name(&map, at) ?: "0", NULL, 10) == owner[at]);
	jit_clear(&map);
}
