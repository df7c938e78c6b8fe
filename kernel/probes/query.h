/* SPDX-License-Identifier: GPL-2.0 */
/* Fields and filters, bound to one hook's formats so that a firing looks up no name. */
#ifndef MARKER_QUERY_H
#define MARKER_QUERY_H

#include <linux/marker_probe.h>

#include "filter.h"

enum operand_source {
	OPERAND_START,
	OPERAND_OWN,	/* the end's or the event's */
	OPERAND_DURATION,
	OPERAND_PID,
	OPERAND_COMM,
	OPERAND_CPU,
	OPERAND_CGROUP,
	OPERAND_MISSING,
};

struct operand {
	u32 source;
	u32 arg;
	u64 mask;
	u64 sign;
	const struct marker_field *field;
	enum marker_type type;
};

/* A finished interval, or an event, which has no @interval. */
struct sample {
	const u64 *args;
	const struct marker_interval *interval;
	u64 ns;
};

/* A number passes if (number & mask) - low <= span. */
struct bound_test {
	struct operand operand;
	u64 mask;
	u64 low;
	u64 span;
	const char *text;
	bool glob;
	const struct bound_test *next[2];
};

#define BOUND_REJECT	((const struct bound_test *)0)
#define BOUND_ACCEPT	((const struct bound_test *)1)

/* The names of the fields seen, to offer when one is misspelt. */
struct known_fields {
	char text[320];
	bool intervals;
	bool any;
};

enum field_use {
	USE_NUMBER = BIT(0),
	USE_TEXT = BIT(1),
};

void marker_operand_bind(struct operand *operand, struct field_name *name, unsigned int use,
			 const struct marker_hook *hook);
void marker_filter_bind(struct bound_test *tests, struct filter *filter,
			const struct marker_hook *hook);
int marker_filter_resolve(struct filter *filter, struct line_error *error);
bool marker_filter_wants_cgroup(const struct filter *filter);
bool marker_filter_is_plain(const struct bound_test *tests, int nr);
bool marker_filter_reads_text(const struct bound_test *tests, int nr);
bool marker_field_is_cgroup(const struct field_name *name);
void marker_fields_learn(struct known_fields *known, const struct marker_hook *hook);
int marker_field_check(const struct field_name *name, const struct known_fields *known,
		       struct line_error *error);
int marker_filter_check(const struct filter *filter, const struct known_fields *known,
			struct line_error *error);

u64 marker_operand_builtin(const struct operand *operand, const struct sample *sample);
const char *marker_operand_text(const struct operand *operand, const struct sample *sample);
bool marker_test_text(const struct bound_test *test, const struct sample *sample);

static __always_inline const u64 *operand_args(const struct operand *operand,
					       const struct sample *sample)
{
	return operand->source == OPERAND_START ? sample->interval->args : sample->args;
}

/* Whether it is a number among the arguments, which takes no call to read. */
static inline bool operand_is_plain(const struct operand *operand)
{
	return operand->source <= OPERAND_OWN && operand->type != MARKER_TEXT;
}

/* Here and below, @plain promises that operand_is_plain(). */
static __always_inline u64 operand_number(const struct operand *operand,
					  const struct sample *sample, bool plain)
{
	if (!plain && unlikely(operand->source > OPERAND_OWN))
		return marker_operand_builtin(operand, sample);
	return ((operand_args(operand, sample)[operand->arg] & operand->mask) ^ operand->sign) -
	       operand->sign;
}

/* @test is the first of a filter, or BOUND_ACCEPT for none. */
static __always_inline bool filter_accepts(const struct bound_test *test,
					   const struct sample *sample, bool plain)
{
	while (test > BOUND_ACCEPT) {
		if (!plain && unlikely(test->text))
			test = test->next[marker_test_text(test, sample)];
		else if ((operand_number(&test->operand, sample, plain) & test->mask) - test->low <=
			 test->span)
			test = test->next[true];
		else
			test = test->next[false];
	}
	return test;
}

#endif
