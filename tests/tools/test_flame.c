// SPDX-License-Identifier: GPL-2.0
#include "page/flame.h"
#include "unit.h"

static void add(struct flame *flame, const char *outer, const char *inner, u64 ns)
{
	struct flame_node *node = flame_callee(&flame->root, outer, FRAME_USER);

	node = flame_callee(node, inner, FRAME_MARKER);
	node->count++;
	node->ns += ns;
}

static char *printed(struct flame *flame, void (*print)(struct flame *flame, FILE *out))
{
	static char text[1 << 16];
	FILE *out = fmemopen(text, sizeof(text), "w");

	print(flame, out);
	fclose(out);
	return text;
}

static void print_heaviest(struct flame *flame, FILE *out)
{
	flame_print_text(flame, 1, out);
}

static void print_page(struct flame *flame, FILE *out)
{
	flame_print_html(flame, "<!--", NULL, out);
}

TEST(stacks_add_up_by_count_or_time)
{
	struct flame flame = {};

	CHECK(flame_is_empty(&flame));
	add(&flame, "main", "read", 10);
	add(&flame, "main", "read", 15);
	add(&flame, "a;b\n", "write", 75);
	CHECK(!flame_is_empty(&flame));
	CHECK_TEXT(printed(&flame, flame_print_folded), "a\\x3bb\\x0a;write 1\nmain;read 2\n");
	CHECK_TEXT(printed(&flame, print_heaviest),
		   "66.7%  2 hits  25 ns\n  marker  read\n  user    main\n\n33.3%  in 1 more stack\n");
	flame.by_time = true;
	CHECK_TEXT(printed(&flame, flame_print_folded), "a\\x3bb\\x0a;write 75\nmain;read 25\n");
	CHECK(strstr(printed(&flame, flame_print_json),
		     "\"name\":\"write\",\"count\":1,\"sum_ns\":75,\"frames\":[\"a;b\\n\",\"write\"]"));
	flame_clear(&flame);
}

TEST(no_frame_puts_markup_into_the_page)
{
	struct flame flame = {};
	const char *page;

	add(&flame, "</script><img>", "read", 1);
	page = printed(&flame, print_page);
	CHECK(strstr(page, "\\u003cimg>") && !strstr(page, "<img") && !strstr(page, "<!--"));
	flame_clear(&flame);
}
