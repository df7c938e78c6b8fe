// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "frame_pointer.h"

#define WORD			sizeof(u64)
/* Bounds on the search for a frame whose frame pointer is not known. */
#define LARGEST_FRAME		(1 << 20)
#define DEEPEST_TRIAL		4096

struct walk {
	struct unwinder *unwinder;
	const struct unwind_thread *thread;
	struct unwind_registers registers;
	bool interrupted;	/* PC is the next instruction, not a return address */
	bool inferred;
};

/* An address of the process, in the terms of a file. */
struct place {
	struct code_file *file;		/* or NULL */
	u64 file_offset, address;
	bool has_address;
};

enum step { STEPPED, OUTERMOST, LOST };

bool unwind_parse_mapping(const char *line, struct unwind_mapping *mapping, bool *executable)
{
	char access[5];
	int path_at;
	u64 end;

	*mapping = (struct unwind_mapping){};
	if (sscanf(line, "%llx-%llx %4s %llx %*s %llu %n", &mapping->address, &end, access,
		   &mapping->offset, &mapping->inode, &path_at) != 5)
		return false;
	mapping->length = end - mapping->address;
	mapping->path = line + path_at;
	*executable = access[2] == 'x';
	return true;
}

char *unwind_mapped_path(pid_t pid, const struct unwind_mapping *mapping)
{
	return xasprintf("/proc/%d/map_files/%llx-%llx", pid, mapping->address,
			 mapping->address + mapping->length);
}

void unwind_set_register(struct unwind_registers *registers, int number, u64 value)
{
	registers->value[number] = number == UNWIND_PC ? value & UNWIND_PC_MASK : value;
	registers->known |= 1ULL << number;
}

static struct code_file *file_of(struct unwinder *unwinder, const struct unwind_mapping *mapping)
{
	char *key __autofree = xasprintf("%llu %s", mapping->inode, mapping->path);
	struct code_file *file = map_get(&unwinder->files, key);

	if (!file) {
		file = code_file_open(mapping);
		map_add(&unwinder->files, key, file);
	}
	return file;
}

static struct place locate(struct unwinder *unwinder, const struct list *mappings, u64 address)
{
	struct place place = {};

	for (size_t i = mappings->count; i--;) {
		const struct unwind_mapping *mapping = mappings->items[i];

		if (address - mapping->address >= mapping->length)
			continue;
		if (!mapping->path || !*mapping->path)
			break;
		place.file = file_of(unwinder, mapping);
		place.file_offset = address - mapping->address + mapping->offset;
		place.has_address = code_file_address(place.file, place.file_offset,
						      &place.address);
		break;
	}
	return place;
}

struct unwind_frame unwind_name(struct unwinder *unwinder, const struct list *mappings, u64 address)
{
	struct place place = locate(unwinder, mappings, address);
	struct unwind_frame frame = { .address = address, .offset = place.file_offset };
	u64 start = 0;

	if (place.file)
		frame.path = code_file_path(place.file);
	if (place.has_address)
		frame.function = code_file_function(place.file, place.address, &start);
	if (frame.function)
		frame.offset = place.address - start;
	return frame;
}

static u64 current_address(const struct walk *walk)
{
	return walk->registers.value[UNWIND_PC] - !walk->interrupted;
}

static bool knows(const struct walk *walk, int number)
{
	return walk->registers.known & 1ULL << number;
}

static bool peek(const struct walk *walk, u64 address, u64 *word)
{
	return walk->thread->read(walk->thread->context, address, word);
}

/* For code with no call frame information, such as a JIT compiler's. */
static enum step follow_frame_pointer(struct walk *walk)
{
	u64 frame = walk->registers.value[UNWIND_BP], bp, pc;

	if (!knows(walk, UNWIND_BP) || frame < walk->registers.value[UNWIND_SP] || frame % WORD ||
	    !peek(walk, frame, &bp) || !peek(walk, frame + WORD, &pc) || !pc)
		return LOST;
	walk->registers.known = 0;
	unwind_set_register(&walk->registers, UNWIND_BP, bp);
	unwind_set_register(&walk->registers, UNWIND_SP, frame + 2 * WORD);
	unwind_set_register(&walk->registers, UNWIND_PC, pc);
	/* On arm64 these two words may lie anywhere in the frame, so SP is only a lower bound. */
	if (!UNWIND_IS_X86)
		walk->registers.known &= ~(1ULL << UNWIND_SP);
	walk->interrupted = false;
	return STEPPED;
}

static bool infer_bp(struct walk *walk, const struct place *place, const struct frame_rule *rule);

static enum step step_out(struct walk *walk)
{
	struct place place = locate(walk->unwinder, walk->thread->mappings, current_address(walk));
	u64 sp = walk->registers.value[UNWIND_SP];
	struct frame_rule rule;

	walk->inferred = false;
	if (!place.has_address || !code_file_rule(place.file, place.address, &rule))
		return follow_frame_pointer(walk);
	if (rule.is_outermost)
		return OUTERMOST;
	if (!knows(walk, UNWIND_SP))
		return follow_frame_pointer(walk);
	if (rule.needs_bp && !knows(walk, UNWIND_BP) && !infer_bp(walk, &place, &rule))
		return LOST;
	if (!code_file_step(place.file, place.address, walk->thread, &walk->registers))
		return LOST;
	walk->interrupted = rule.is_signal;
	/* Only a signal handler can be on another stack. */
	return rule.is_signal || walk->registers.value[UNWIND_SP] >= sp ? STEPPED : LOST;
}

static bool reaches_outermost(struct walk trial)
{
	enum step step = STEPPED;

	for (int depth = 0; step == STEPPED && depth < DEEPEST_TRIAL; depth++)
		step = step_out(&trial);
	return step == OUTERMOST;
}

/* The search for the slot that holds one frame's return address. */
struct search {
	const struct walk *walk;
	struct code_file *file;
	u64 start;		/* of the frame's function */
};

enum slot_kind { NO_RETURN, RETURNS_FROM_SOME_CALL, RETURNS_FROM_FUNCTION };
enum verdict { HOLDS, REFUTED, RIVALLED };

static enum slot_kind read_slot(const struct search *search, u64 slot)
{
	const struct walk *walk = search->walk;
	u64 word = 0, target = 0;
	struct place caller;
	enum call_kind call;

	peek(walk, slot, &word);
	caller = locate(walk->unwinder, walk->thread->mappings, word);
	call = caller.has_address ? call_before(caller.file, caller.address, &target) : NOT_A_CALL;
	if (call == CALL_DIRECT && caller.file == search->file && target == search->start)
		return RETURNS_FROM_FUNCTION;
	return call == NOT_A_CALL ? NO_RETURN : RETURNS_FROM_SOME_CALL;
}

static struct walk supposing(const struct search *search, u64 slot)
{
	struct walk trial = *search->walk;

	unwind_set_register(&trial.registers, UNWIND_BP, slot - WORD);
	return trial;
}

static bool is_in_function(const struct search *search, const struct walk *walk)
{
	struct place place = locate(walk->unwinder, walk->thread->mappings, current_address(walk));
	struct frame_rule rule;
	u64 start;

	return place.file == search->file && code_file_rule(place.file, place.address, &rule) &&
	       rule.needs_bp && function_start(place.file, place.address, &start) &&
	       start == search->start;
}

/* Can the stack that @slot leads to account for every other call to the function? */
static enum verdict examine(const struct search *search, u64 slot)
{
	struct walk trial = supposing(search, slot);
	enum verdict verdict = HOLDS;

	if (!reaches_outermost(trial))
		return REFUTED;
	step_out(&trial);
	for (;;) {
		bool recursive = is_in_function(search, &trial);
		u64 low = trial.registers.value[UNWIND_SP], high;

		if (step_out(&trial) != STEPPED)
			return verdict;
		high = trial.registers.value[UNWIND_SP] - WORD;
		if (trial.interrupted || high - low > LARGEST_FRAME)
			continue;
		if (!recursive && read_slot(search, high) == RETURNS_FROM_FUNCTION)
			return REFUTED;
		for (u64 other = low; other < high; other += WORD)
			if (read_slot(search, other) == RETURNS_FROM_FUNCTION &&
			    reaches_outermost(supposing(search, other)))
				verdict = RIVALLED;
	}
}

/*
 * A frame's dead locals are full of old return addresses, even whole old stacks.
 * The live one must lie just where the prologue says, or follow a call to this
 * very function. If only one of the two is so, it must also have no rival.
 */
static bool infer_bp(struct walk *walk, const struct place *place, const struct frame_rule *rule)
{
	struct search search = { .walk = walk, .file = place->file };
	u64 lowest, word;

	if (!UNWIND_IS_X86 || !function_start(place->file, place->address, &search.start))
		return false;
	lowest = walk->registers.value[UNWIND_SP] +
		 fixed_frame_size(place->file, search.start, place->address, rule);
	for (u64 slot = lowest; slot - lowest < LARGEST_FRAME && peek(walk, slot, &word);
	     slot += WORD) {
		enum slot_kind kind = read_slot(&search, slot);
		int signs = (kind == RETURNS_FROM_FUNCTION) + (slot == lowest && kind != NO_RETURN);
		enum verdict verdict = signs ? examine(&search, slot) : REFUTED;

		if (verdict == REFUTED)
			continue;
		if (verdict == RIVALLED && signs < 2)
			return false;
		unwind_set_register(&walk->registers, UNWIND_BP, slot - WORD);
		walk->inferred = true;
		return true;
	}
	return false;
}

size_t unwind(struct unwinder *unwinder, const struct unwind_thread *thread,
	      struct unwind_frame *frames, size_t room, bool *complete)
{
	struct walk walk = { unwinder, thread, thread->registers, .interrupted = true };
	enum step step = STEPPED;
	size_t count = 0;

	while (step == STEPPED && count < room) {
		frames[count] = unwind_name(unwinder, thread->mappings, current_address(&walk));
		frames[count++].inferred = walk.inferred;
		step = step_out(&walk);
	}
	*complete = step == OUTERMOST;
	return count;
}

void unwinder_clear(struct unwinder *unwinder)
{
	map_clear(&unwinder->files, code_file_close);
}
