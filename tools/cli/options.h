/* SPDX-License-Identifier: GPL-2.0 */
/* The command line, and the --help that describes it. */
#ifndef KMARK_CLI_OPTIONS_H
#define KMARK_CLI_OPTIONS_H

#include "command.h"
#include "util/util.h"

enum option_type {
	OPTION_FLAG,		/* bool */
	OPTION_TEXT,		/* const char * */
	OPTION_LIST,		/* char *, to free; repeats are joined with commas */
	OPTION_COUNT,		/* u64, above 0 */
	OPTION_DURATION,	/* u64 ns; needs a unit */
	OPTION_PERIOD,		/* u64 ns, at least 1 ms; a bare number is seconds */
	OPTION_GROUP,		/* more specs, shared between commands */
};

/* People type lists as "fd, len". */
#define LIST_SEPARATORS ", \t\r\n"

struct option_spec {
	const char *name;
	void *value;		/* left alone unless the option is given */
	const char *argument;	/* its name in the help */
	const char *help;
	enum option_type type;
	char letter;
};

#define OPTION(name, type, value, argument, help) \
	{ name, value, argument, help, OPTION_##type, 0 }

/* What commands have in common. */
struct options {
	const char *glob;	/* checked; "*" if none was given */
	bool has_glob;
	char **files;
	int nr_files;
	bool json;
	const char *output;
	u64 duration_ns;
	char **command;		/* what follows "--", or NULL */
};

/* @specs ends with an empty entry, or is NULL. Exits after --help or a mistake. */
void options_parse(struct options *options, const struct command *command,
		   const struct option_spec *specs, int argc, char **argv);
/* Dies unless a GLOB was given, for commands that need one only sometimes. */
void options_need_glob(const struct options *options, const struct command *command);

#endif
