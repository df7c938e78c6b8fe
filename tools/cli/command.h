/* SPDX-License-Identifier: GPL-2.0 */
/* A subcommand. Each is defined in commands/NAME.c and listed in main.c. */
#ifndef KMARK_CLI_COMMAND_H
#define KMARK_CLI_COMMAND_H

/* What a command takes besides its own options. */
enum {
	TAKES_GLOB	= 1 << 0,	/* an optional GLOB */
	NEEDS_GLOB	= 1 << 1,
	TAKES_FILES	= 1 << 2,	/* any operands, which the command checks */
	TAKES_OUTPUT	= 1 << 3,	/* -o and --json */
	TAKES_RUN	= 1 << 4,	/* --duration and -- COMMAND */
};

struct command {
	const char *name;
	const char *operands;		/* as the usage line shows them */
	const char *summary;
	const char *examples;		/* indented lines */
	unsigned int takes;
	/* argv[0] is the command's name. Returns the exit status. */
	int (*run)(const struct command *command, int argc, char **argv);
};

extern const struct command cmd_list;
extern const struct command cmd_stat;
extern const struct command cmd_open;
extern const struct command cmd_enable;
extern const struct command cmd_disable;
extern const struct command cmd_diff;
extern const struct command cmd_slow;
extern const struct command cmd_stacks;
extern const struct command cmd_trace;
extern const struct command cmd_record;
extern const struct command cmd_report;

#endif
