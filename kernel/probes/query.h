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
bool marker_filter_reads_text(const struct bound_test *tests, int nr);
bool marker_field_is_cgroup(const struct field_name *name);
void marker_fields_learn(struct known_fields *known, const struct marker_hook *hook);
int marker_field_check(const struct field_name *name, const struct known_fields *known,
		       struct line_error *error);
int marker_filter_check(const struct filter *filter, const struct known_fields *known,
			struct line_error *error);

u64 marker_event_builtin(enum operand_source source);
const char *marker_event_comm(void);
bool marker_test_text(const struct bound_test *test, const struct sample *sample);

static __always_inline const u64 *sample_args(const struct sample *sample,
					      enum operand_source source)
{
	return source == OPERAND_START ? sample->interval->args : sample->args;
}

static __always_inline u64 interval_builtin(enum operand_source source,
					    const struct marker_interval *interval, u64 ns)
{
	if (source == OPERAND_PID)
		return marker_starter_pid(&interval->starter);
	if (source == OPERAND_DURATION)
		return ns;
	if (source == OPERAND_CPU)
		return marker_interval_cpu(interval);
	if (source == OPERAND_CGROUP && marker_starter_context(&interval->starter) == MARKER_IN_TASK)
		return interval->cgroup_id;
	return 0;
}

/* Here and below, @plain promises an interval and no text, which take no call to read. */
static __always_inline u64 operand_number(const struct operand *operand,
					  const struct sample *sample, bool plain)
{
	u64 word;

	if (likely(operand->source == OPERAND_START))
		word = sample->interval->args[operand->arg];
	else if (operand->source == OPERAND_OWN)
		word = sample->args[operand->arg];
	else if (plain || sample->interval)
		return interval_builtin(operand->source, sample->interval, sample->ns);
	else
		return marker_event_builtin(operand->source);
	return ((word & operand->mask) ^ operand->sign) - operand->sign;
}

static __always_inline const char *operand_text(const struct operand *operand,
						const struct sample *sample)
{
	if (operand->source <= OPERAND_OWN)
		return marker_data(operand->field, sample_args(sample, operand->source));
	return sample->interval ? marker_starter_comm(&sample->interval->starter) :
				  marker_event_comm();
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
