// SPDX-License-Identifier: GPL-2.0
/*
 * Each file has a libdw session of its own, which unwinds one frame at a time.
 * So a file is parsed once, however many processes map it, and wherever.
 */
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "code_file.h"
#include "util/file.h"
#include "util/index.h"

#define ANY_THREAD 1
#define X86_BX 3
/* BX, BP and R12 to R15. */
#define X86_CALLEE_SAVED 0xf048ULL

struct function {
	u64 address;		/* that was asked for */
	char *name;
	u64 start;
};

struct code_file {
	char *path;
	Dwfl *dwfl;
	Dwfl_Module *module;	/* NULL if the file is of no use */
	Elf *elf;
	struct index functions;	/* by address, since libdw searches all symbols each time */

	/* Of the step under way. */
	const struct unwind_thread *thread;
	struct unwind_registers callee, caller;
	bool past_callee;
};

static pid_t next_thread(Dwfl *dwfl __always_unused, void *file, void **thread)
{
	if (*thread)
		return 0;
	*thread = file;
	return ANY_THREAD;
}

static bool read_word(Dwfl *dwfl __always_unused, Dwarf_Addr address, Dwarf_Word *result,
		      void *context)
{
	const struct code_file *file = context;
	u64 word = 0;
	bool read = file->thread->read(file->thread->context, address, &word);

	*result = word;
	return read;
}

static bool give_registers(Dwfl_Thread *thread, void *context)
{
	const struct code_file *file = context;

	for (int i = 0; i < UNWIND_NR_REGISTERS; i++) {
		Dwarf_Word value = file->callee.value[i];

		if (file->callee.known & 1ULL << i)
			dwfl_thread_state_registers(thread, i, 1, &value);
	}
	dwfl_thread_state_register_pc(thread, file->callee.value[UNWIND_PC]);
	return true;
}

static int take_registers(Dwfl_Frame *frame, void *context)
{
	struct code_file *file = context;
	Dwarf_Addr pc;

	if (!file->past_callee) {
		file->past_callee = true;
		return DWARF_CB_OK;
	}
	for (int i = 0; i < UNWIND_NR_REGISTERS; i++) {
		Dwarf_Word value;

		if (!dwfl_frame_reg(frame, i, &value))
			unwind_set_register(&file->caller, i, value);
	}
	if (!UNWIND_IS_X86 && dwfl_frame_pc(frame, &pc, NULL))
		unwind_set_register(&file->caller, UNWIND_PC, pc);
	return DWARF_CB_ABORT;
}

static const Dwfl_Thread_Callbacks accessors = {
	.next_thread = next_thread,
	.memory_read = read_word,
	.set_initial_registers = give_registers,
};

/* dwfl_standard_find_debuginfo() would go on to ask debuginfod. */
static const Dwfl_Callbacks finders = { .find_debuginfo = dwfl_build_id_find_debuginfo };

/* Every 64-bit process has the same vDSO as we do. */
static int open_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const Elf64_Ehdr *image = (const void *)getauxval(AT_SYSINFO_EHDR);
	int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd >= 0 && write(fd, image, image->e_shoff + image->e_shnum * image->e_shentsize) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

static int open_mapping(const struct unwind_mapping *mapping)
{
	const char *path = mapping->open_as ?: mapping->path;
	struct stat status;

	if (!strcmp(mapping->path, "[vdso]"))
		return open_vdso();
	return *path == '/' ? file_open_regular(path, O_RDONLY, &status) : -1;
}

struct code_file *code_file_open(const struct unwind_mapping *mapping)
{
	struct code_file *file = xzalloc(sizeof(*file));
	int fd = open_mapping(mapping);
	Dwfl_Module *module;
	GElf_Ehdr header;
	GElf_Addr bias;

	file->path = xstrdup(mapping->path);
	if (fd < 0)
		return file;
	file->dwfl = must(dwfl_begin(&finders));
	module = dwfl_report_elf(file->dwfl, file->path, file->path, fd, 0, true);
	dwfl_report_end(file->dwfl, NULL, NULL);
	if (!module) {
		close(fd);
		return file;
	}
	file->elf = dwfl_module_getelf(module, &bias);
	if (gelf_getehdr(file->elf, &header) && header.e_machine == UNWIND_MACHINE &&
	    dwfl_attach_state(file->dwfl, file->elf, ANY_THREAD, &accessors, file))
		file->module = module;
	return file;
}

static void free_function(void *function)
{
	free(((struct function *)function)->name);
	free(function);
}

void code_file_close(void *pointer)
{
	struct code_file *file = pointer;

	index_clear(&file->functions, free_function);
	dwfl_end(file->dwfl);
	free(file->path);
	free(file);
}

const char *code_file_path(const struct code_file *file)
{
	return file->path;
}

static bool next_segment(const struct code_file *file, int *index, GElf_Phdr *segment)
{
	while (file->module && gelf_getphdr(file->elf, (*index)++, segment))
		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
			return true;
	return false;
}

bool code_file_address(const struct code_file *file, u64 file_offset, u64 *address)
{
	GElf_Phdr segment;

	for (int i = 0; next_segment(file, &i, &segment);) {
		if (file_offset - segment.p_offset < segment.p_filesz) {
			*address = file_offset - segment.p_offset + segment.p_vaddr;
			return true;
		}
	}
	return false;
}

const unsigned char *code_file_bytes(const struct code_file *file, u64 address, size_t size)
{
	GElf_Phdr segment;

	for (int i = 0; next_segment(file, &i, &segment);) {
		u64 offset = address - segment.p_vaddr + segment.p_offset;
		size_t length = 0;
		const char *image = elf_rawfile(file->elf, &length);

		if (address - segment.p_vaddr < segment.p_filesz && offset < length &&
		    size <= length - offset)
			return (const unsigned char *)image + offset;
	}
	return NULL;
}

const char *code_file_function(struct code_file *file, u64 address, u64 *start)
{
	struct function *function = index_get(&file->functions, address);

	if (!function) {
		GElf_Off offset = 0;
		GElf_Sym symbol;
		const char *name = dwfl_module_addrinfo(file->module, address, &offset, &symbol,
							NULL, NULL, NULL);

		function = xzalloc(sizeof(*function));
		function->address = address;
		/* In a stripped file, the nearest label may be another function's. */
		if (name && offset < symbol.st_size) {
			/* Without a version, such as @@GLIBC_2.34. */
			function->name = xstrndup(name, strcspn(name, "@"));
			function->start = address - offset;
		}
		index_put(&file->functions, function);
	}
	*start = function->start;
	return function->name;
}

static Dwarf_Frame *find_frame(struct code_file *file, u64 address)
{
	Dwarf_Frame *frame;
	Dwarf_Addr bias;
	Dwarf_CFI *cfi = dwfl_module_eh_cfi(file->module, &bias);

	if (cfi && !dwarf_cfi_addrframe(cfi, address - bias, &frame))
		return frame;
	cfi = dwfl_module_dwarf_cfi(file->module, &bias);
	return cfi && !dwarf_cfi_addrframe(cfi, address - bias, &frame) ? frame : NULL;
}

bool code_file_rule(struct code_file *file, u64 address, struct frame_rule *rule)
{
	Dwarf_Frame *frame __autofree = find_frame(file, address);
	Dwarf_Op room[3], *ops;
	Dwarf_Addr since;
	int return_register;
	size_t count;

	*rule = (struct frame_rule){};
	if (!frame || dwarf_frame_cfa(frame, &ops, &count) || !count)
		return false;
	rule->needs_bp = ops->atom == DW_OP_breg0 + UNWIND_BP ||
			 (ops->atom == DW_OP_bregx && ops->number == UNWIND_BP);
	if (ops->atom == DW_OP_bregx && ops->number == UNWIND_SP)
		rule->bytes_above_sp = ops->number2;
	return_register = dwarf_frame_info(frame, &since, NULL, &rule->is_signal);
	rule->since = since;
	/* No operations mean "undefined" if @ops is set, and "unchanged" if not. */
	rule->is_outermost = !dwarf_frame_register(frame, return_register, room, &ops, &count) &&
			     !count && ops;
	for (int i = 0; UNWIND_IS_X86 && i < UNWIND_PC; i++)
		if (X86_CALLEE_SAVED & 1ULL << i &&
		    !dwarf_frame_register(frame, i, room, &ops, &count) && count)
			rule->saved_bytes += sizeof(u64);
	return true;
}

bool code_file_step(struct code_file *file, u64 address, const struct unwind_thread *thread,
		    struct unwind_registers *registers)
{
	const u64 needed = 1ULL << UNWIND_SP | 1ULL << UNWIND_PC;

	file->thread = thread;
	file->callee = *registers;
	file->callee.value[UNWIND_PC] = address;
	file->caller = (struct unwind_registers){};
	file->past_callee = false;
	dwfl_getthread_frames(file->dwfl, ANY_THREAD, take_registers, file);
	/* libdw forgets BX across a function that leaves it alone. */
	if (UNWIND_IS_X86 && registers->known & ~file->caller.known & 1ULL << X86_BX)
		unwind_set_register(&file->caller, X86_BX, registers->value[X86_BX]);
	*registers = file->caller;
	return (registers->known & needed) == needed;
}
