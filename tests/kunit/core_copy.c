// SPDX-License-Identifier: GPL-2.0
/* What a firing copies: it reads as printk's would, is bounded, and never faults. */
#include <linux/in.h>
#include <linux/mman.h>
#include <linux/vmalloc.h>

#include "core_unit.h"

#include "../../kernel/copy.c"
#include "../../kernel/format.c"

#define WILD	((void *)0xdead000000000100UL)

static struct marker_field fields[MARKER_MAX_ARGS];
static struct marker_format format;
static u64 captured[MARKER_ARGS_SIZE_MAX / sizeof(u64)];
static char shown[4 * MARKER_COPIES_MAX], printed[256];

static const char *show(const u64 *args, int field)
{
	marker_field_snprint(shown, sizeof(shown), &fields[field], args);
	return shown;
}

/* Return: the first field, as text. */
static const char *capture_words(struct kunit *test, const char *text, const u64 *args)
{
	KUNIT_ASSERT_NULL(test, marker_format_parse(&format, text, fields));
	marker_capture(&format, captured, args);
	KUNIT_ASSERT_LE(test, marker_args_size(&format, captured), sizeof(captured));
	return show(captured, 0);
}

#define capture(...) \
	capture_words(test, __marker_format(__VA_ARGS__), (u64[]){ __marker_all_words(__VA_ARGS__) })

#define expect_text(expected, ...) \
	KUNIT_EXPECT_STREQ_MSG(test, capture(__VA_ARGS__), expected, "%s", #__VA_ARGS__)

#define expect_as_printk(...) \
	expect_text((snprintf(printed, sizeof(printed), __VA_ARGS__), &printed[0]), __VA_ARGS__)

static void addresses_read_as_in_printk(struct kunit *test)
{
	struct sockaddr_in6 six = { AF_INET6, htons(443), htonl(7), .sin6_scope_id = 9 };
	struct sockaddr_in four = { AF_INET, htons(80), { htonl(0xc0000201) } };
	static const u8 bytes[16] = "\x20\x01\x0d\xb8\n\"efghijklm";

	memcpy(&six.sin6_addr, bytes, sizeof(bytes));
	expect_as_printk("%pI4", bytes);
	expect_as_printk("%pI6c", bytes);
	expect_as_printk("%pISpc", &four);
	expect_as_printk("%pISpfsc", &six);
	expect_as_printk("%pM", bytes);
	expect_as_printk("%pUb", bytes);
	expect_as_printk("%*pE", 7, bytes);
	expect_as_printk("%pE", bytes);
	expect_as_printk("%*ph", 5, bytes);
	expect_as_printk("%3ph", bytes);
	expect_as_printk("%p4cc", &bytes[8]);
}

static void the_rest_reads_as_in_printk(struct kunit *test)
{
	struct resource resource = DEFINE_RES_MEM(0x1000, 0x200);
	struct rtc_time date = { 1, 2, 3, 4, 5, 106 };
	unsigned long bits[2] = { 0xf05, 3 };
	phys_addr_t address = 0x123456789;
	time64_t time = 1234567890;
	gfp_t gfp = GFP_KERNEL;

	expect_as_printk("%s", "text");
	expect_as_printk("%.2s", "text");
	expect_as_printk("%.*s", 3, "text");
	expect_as_printk("%.*s", 0, "text");
	expect_as_printk("%pS", (void *)schedule + 1);
	expect_as_printk("%pe", ERR_PTR(-EIO));
	expect_as_printk("%pR", &resource);
	expect_as_printk("%*pbl", 70, bits);
	expect_as_printk("%*pb", 12, bits);
	expect_as_printk("%pa", &address);
	expect_as_printk("%ptR", &date);
	expect_as_printk("%ptT", &time);
	expect_as_printk("%pGg", &gfp);
	expect_as_printk("%p", &gfp);
}

static void files_read_as_in_printk(struct kunit *test)
{
	struct block_device *bdev = unit_alloc(test, sizeof(*bdev));
	struct dentry *path = unit_alloc(test, 3 * sizeof(*path));
	struct file *file = unit_alloc(test, sizeof(*file));
	static const char *const names[] = { "/", "etc", "fstab" };

	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		((struct qstr *)&path[i].d_name)->name = names[i];
		path[i].d_parent = &path[max(i - 1, 0)];
		expect_as_printk("%pd", &path[i]);
		expect_as_printk("%pd2", &path[i]);
		expect_as_printk("%pd4", &path[i]);
	}
	((struct path *)&file->f_path)->dentry = &path[2];
	expect_as_printk("%pD3", file);
	path[2].d_parent = WILD;
	expect_text("(efault)", "%pD3", file);

	bdev->bd_disk = unit_alloc(test, sizeof(*bdev->bd_disk));
	strscpy(bdev->bd_disk->disk_name, "nvme0n1");
	expect_as_printk("%pg", bdev);
	*(u8 *)marker_partno_byte(bdev) = 2;
	expect_text("nvme0n1p2", "%pg", bdev);
}

static void bad_pointers_do_not_fault(struct kunit *test)
{
	static const char *const formats[] = {
		"%s", "%pks", "%pus", "%pI4", "%pIS", "%pM", "%pU", "%pR", "%64pb", "%8pE", "%pa", "%ptT",
		"%pGp", "%pNF", "%p4cc", "%pd", "%pD", "%pg",
	};
	static const u64 bad[] = { 1, 0x400000, (u64)WILD, -EIO, MODULES_END - PAGE_SIZE };

	for (int i = 0; i < ARRAY_SIZE(formats); i++) {
		KUNIT_EXPECT_STREQ(test, capture_words(test, formats[i], &(u64){ 0 }), "(null)");
		for (int j = 0; j < ARRAY_SIZE(bad); j++)
			KUNIT_EXPECT_STREQ_MSG(test, capture_words(test, formats[i], &bad[j]), "(efault)",
					       "%s of %llx", formats[i], bad[j]);
	}
	expect_text("(efault)", "%4ph", WILD);
}

/* vmalloc() leaves the next page unmapped. */
static void reads_stop_at_a_page_edge(struct kunit *test)
{
	char *page = vzalloc(PAGE_SIZE), *edge = page + PAGE_SIZE;

	KUNIT_ASSERT_NOT_NULL(test, page);
	memcpy(edge - 4, "abc", 4);
	expect_text("abc", "%s", edge - 4);
	edge[-1] = 'd';
	expect_text("abcd(efault)", "%s", edge - 4);
	expect_text("abcd", "%.4s", edge - 4);
	expect_text("63 64", "%2ph", edge - 2);
	expect_text("63 64(efault)", "%3ph", edge - 2);
	expect_text("97.98.99.100", "%pI4", edge - 4);
	expect_text("(efault)", "%pM", edge - 4);
	vfree(page);
}

static void user_memory(struct kunit *test)
{
	unsigned long page = kunit_vm_mmap(test, NULL, 0, 2 * PAGE_SIZE, PROT_READ | PROT_WRITE,
					   MAP_ANONYMOUS | MAP_PRIVATE, 0);
	void *edge = (void *)page + PAGE_SIZE;

	KUNIT_ASSERT_EQ(test, copy_to_user((void __user *)edge - 8, "one\0more", 8), 0);
	expect_text("one", "%pus", edge - 8);
	expect_text("6f 6e", "%2puh", edge - 8);
	/* The second page has never been touched, and stays so. */
	expect_text("more(efault)", "%pus", edge - 4);
	expect_text("(efault)", "%s", (char *)edge - 8);
	expect_text("(efault)", "%pus", "the kernel's");
}

static void long_text_is_cut_and_marked(struct kunit *test)
{
	char *text = unit_alloc(test, 2 * MARKER_COPIES_MAX);

	memset(text, 'x', MARKER_TEXT_MAX);
	expect_text(text, "%s", text);
	KUNIT_EXPECT_FALSE(test, marker_copy_of(fields, captured)->truncated);
	text[MARKER_TEXT_MAX] = 'x';
	KUNIT_EXPECT_STREQ(test, capture("%s", text) + MARKER_TEXT_MAX - 4, "x...");
	KUNIT_EXPECT_TRUE(test, marker_copy_of(fields, captured)->truncated);

	capture("%*ph %s", INT_MAX, text, "still here");
	KUNIT_EXPECT_TRUE(test, marker_copy_of(fields, captured)->truncated);
	KUNIT_EXPECT_EQ(test, captured[0], marker_copy_of(fields, captured)->len);
	KUNIT_EXPECT_STREQ(test, show(captured, 1), "still here");
	expect_text("...", "%*pbl", INT_MAX, text + MARKER_COPIES_MAX);
}

/* The copy is all of @text, or a start of it and three dots. */
static void expect_cut_from(struct kunit *test, const u64 *args, int field, const char *text)
{
	const struct marker_copy *copy = marker_copy_of(&fields[field], args);
	const char *data = marker_data(&fields[field], args);

	KUNIT_ASSERT_EQ(test, strlen(data), copy->len);
	KUNIT_ASSERT_EQ(test, copy->truncated, !!strcmp(data, text));
	if (copy->truncated)
		KUNIT_ASSERT_TRUE(test, !strncmp(data, text, copy->len - 3) &&
				  !strcmp(data + copy->len - 3, "..."));
}

static void any_strings_fit_any_room(struct kunit *test)
{
	const int longest = 400;
	char *text = unit_alloc(test, longest + 1);

	for (int i = 0; i < longest; i++)
		text[i] = 'a' + random_below(26);
	for (int round = 0; round < 500; round++) {
		int nr = 1 + random_below(MARKER_MAX_ARGS), room = 15 * nr + random_below(100);
		u64 args[MARKER_MAX_ARGS], *kept = unit_alloc(test, room);

		for (int i = 0; i < nr; i++)
			args[i] = (u64)text + longest - random_below(random_below(2) ? 12 : longest);
		capture_words(test, "%s%s%s%s%s%s%s%s" + 2 * (MARKER_MAX_ARGS - nr), args);
		KUNIT_ASSERT_LE(test, marker_args_copy(&format, kept, room, captured), room);
		for (int i = 0; i < nr; i++) {
			expect_cut_from(test, captured, i, (char *)args[i]);
			expect_cut_from(test, kept, i, (char *)args[i]);
		}
	}
}

unit_suite(KUNIT_CASE(addresses_read_as_in_printk), KUNIT_CASE(the_rest_reads_as_in_printk),
	   KUNIT_CASE(files_read_as_in_printk), KUNIT_CASE(bad_pointers_do_not_fault),
	   KUNIT_CASE(reads_stop_at_a_page_edge), KUNIT_CASE(user_memory),
	   KUNIT_CASE(long_text_is_cut_and_marked), KUNIT_CASE(any_strings_fit_any_room));
