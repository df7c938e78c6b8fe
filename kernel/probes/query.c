// SPDX-License-Identifier: GPL-2.0
/* Bind the fields that a user names to a hook's formats, and read them. */
#include <linux/glob.h>

#include "../compat.h"
#include "query.h"

static const char *const builtins[] = {
	[OPERAND_DURATION] = "duration_ns",
	[OPERAND_PID] = "pid",
	[OPERAND_COMM] = "comm",
	[OPERAND_CPU] = "cpu",
	[OPERAND_CGROUP] = "cgroup",
};

static enum operand_source find_builtin(const char *name)
{
	enum operand_source source;

	name += str_has_prefix(name, "common_");
	for (source = OPERAND_DURATION; source < OPERAND_MISSING; source++)
		if (!strcmp(name, builtins[source]))
			break;
	return source;
}

bool marker_field_is_cgroup(const struct field_name *name)
{
	return find_builtin(name->text) == OPERAND_CGROUP;
}

static bool bind_field(struct operand *operand, enum operand_source source,
		       const struct marker_point *point, const char *name)
{
	const struct marker_field *field = marker_find_field(&point->format, name);

	if (!field)
		return false;
	*operand = (struct operand){
		.source = source,
		.arg = field->arg,
		.mask = GENMASK_ULL(8 * field->size - 1, 0),
		.sign = field->type == MARKER_SIGNED ? BIT_ULL(8 * field->size - 1) : 0,
		.field = field,
		.type = field->type,
	};
	return true;
}

static void find_operand(struct operand *operand, const char *name, const struct marker_hook *hook)
{
	bool has_end = hook->start && hook->point != hook->start;
	enum operand_source source = find_builtin(name);

	if (hook->start && bind_field(operand, OPERAND_START, hook->start, name))
		return;
	if (bind_field(operand, OPERAND_OWN, hook->point, name))
		return;
	if (has_end && str_has_prefix(name, "end_") &&
	    bind_field(operand, OPERAND_OWN, hook->point, name + strlen("end_")))
		return;
	*operand = (struct operand){
		.source = source == OPERAND_DURATION && !hook->start ? OPERAND_MISSING : source,
		.type = source == OPERAND_COMM ? MARKER_TEXT : MARKER_UNSIGNED,
	};
}

/* A field that is absent, or that does not suit @use, binds as OPERAND_MISSING. */
void marker_operand_bind(struct operand *operand, struct field_name *name, unsigned int use,
			 const struct marker_hook *hook)
{
	const char *wrong = NULL;

	find_operand(operand, name->text, hook);
	if (operand->source == OPERAND_MISSING)
		return;
	if (operand->type == MARKER_BYTES)
		wrong = "holds bytes, which are neither a number nor text";
	else if (operand->type == MARKER_TEXT && !(use & USE_TEXT))
		wrong = "is text, not a number";
	else if (operand->type != MARKER_TEXT && !(use & USE_NUMBER))
		wrong = "is a number, not text";

	if (wrong) {
		operand->source = OPERAND_MISSING;
		name->wrong_type = wrong;
	}
	name->luck = max(name->luck, wrong ? FIELD_WRONG_TYPE : FIELD_FOUND);
}

/* Turn a comparison into a range. Return: whether a number passes by lying outside it. */
static bool bind_range(struct bound_test *bound, const struct filter_test *test)
{
	bool is_signed = bound->operand.type == MARKER_SIGNED;
	__int128 least = is_signed ? S64_MIN : 0, most = is_signed ? S64_MAX : (__int128)U64_MAX;
	__int128 value = test->negative ? -(__int128)test->magnitude : test->magnitude;
	__int128 low = value, high = value;
	bool outside = test->op == FILTER_NE || test->op == FILTER_BITS;

	bound->mask = U64_MAX;
	if (test->op == FILTER_BITS) {
		bound->mask = value;
		low = 0;
		high = 0;
	} else if (test->op == FILTER_LT || test->op == FILTER_LE) {
		low = least;
		high -= test->op == FILTER_LT;
	} else if (test->op == FILTER_GT || test->op == FILTER_GE) {
		low += test->op == FILTER_GT;
		high = most;
	}
	if (low < least)
		low = least;
	if (high > most)
		high = most;
	bound->low = low;
	bound->span = low > high ? U64_MAX : high - low;
	return outside != (low > high);
}

/* Fill @tests, which is zeroed and as long as @filter. */
void marker_filter_bind(struct bound_test *tests, struct filter *filter,
			const struct marker_hook *hook)
{
	int i, result;

	for (i = 0; i < filter->nr_tests; i++) {
		struct filter_test *test = &filter->tests[i];
		struct bound_test *bound = &tests[i];
		bool on_text = test->op <= FILTER_NE || test->op == FILTER_GLOB;
		bool on_number = test->is_number && test->op != FILTER_GLOB;
		bool invert = test->op == FILTER_NE;

		for (result = 0; result < 2; result++)
			bound->next[result] = test->next[result] == FILTER_REJECT ? BOUND_REJECT :
					      test->next[result] == FILTER_ACCEPT ? BOUND_ACCEPT :
					      &tests[test->next[result]];

		marker_operand_bind(&bound->operand, &test->field,
				    (on_text ? USE_TEXT : 0) | (on_number ? USE_NUMBER : 0), hook);
		if (bound->operand.source == OPERAND_MISSING) {
			bound->next[true] = bound->next[false];
		} else if (bound->operand.type == MARKER_TEXT) {
			bound->text = test->text;
			bound->glob = test->op == FILTER_GLOB;
		} else {
			invert = bind_range(bound, test);
		}
		if (invert)
			swap(bound->next[false], bound->next[true]);
	}
}

/* Let cgroup be compared with a path, which stands for that cgroup's id. */
int marker_filter_resolve(struct filter *filter, struct line_error *error)
{
	struct filter_test *test;

	for (test = filter->tests; test < filter->tests + filter->nr_tests; test++) {
		if (!marker_field_is_cgroup(&test->field) || test->text[0] != '/')
			continue;
		if (test->op == FILTER_GLOB)
			return marker_refuse(error, test->field.column, "compare cgroup with == or !=");
		test->magnitude = marker_cgroup_id(test->text);
		test->is_number = true;
		if (!test->magnitude)
			return marker_refuse(error, test->field.column,
					     "there is no cgroup %s; write it as in /proc/PID/cgroup",
					     test->text);
	}
	return 0;
}

bool marker_filter_wants_cgroup(const struct filter *filter)
{
	int i;

	for (i = 0; i < filter->nr_tests; i++)
		if (marker_field_is_cgroup(&filter->tests[i].field))
			return true;
	return false;
}

bool marker_filter_reads_text(const struct bound_test *tests, int nr)
{
	while (nr--)
		if (tests[nr].text)
			return true;
	return false;
}

static void learn_name(struct known_fields *known, const char *prefix, const char *name)
{
	char word[sizeof(" end_ ") + MARKER_LABEL_MAX];
	size_t len = strlen(known->text);

	snprintf(word, sizeof(word), " %s%s ", prefix, name);
	if (!strstr(known->text, word) && len + strlen(word) < sizeof(known->text))
		strscpy(known->text + len - !!len, word, sizeof(known->text) - len);
}

void marker_fields_learn(struct known_fields *known, const struct marker_hook *hook)
{
	bool has_end = hook->start && hook->point != hook->start;
	const struct marker_field *field;

	known->any = true;
	known->intervals |= !!hook->start;
	marker_for_each_field(field, &hook->point->format) {
		bool hidden = has_end && marker_find_field(&hook->start->format, field->name);

		learn_name(known, hidden ? "end_" : "", field->name);
	}
}

/* Refuse a field that suits no marker, unless there is no marker yet to judge by. */
int marker_field_check(const struct field_name *name, const struct known_fields *known,
		       struct line_error *error)
{
	if (!known->any || name->luck == FIELD_FOUND)
		return 0;
	if (name->luck == FIELD_WRONG_TYPE)
		return marker_refuse(error, name->column, "the field '%s' %s", name->text,
				     name->wrong_type);
	return marker_refuse(error, name->column,
			     "no marker that matches has a field '%s'; there are:%spid comm cpu cgroup%s",
			     name->text, *known->text ? known->text : " ",
			     known->intervals ? " duration_ns" : "");
}

int marker_filter_check(const struct filter *filter, const struct known_fields *known,
			struct line_error *error)
{
	int err = 0, i;

	for (i = 0; !err && i < filter->nr_tests; i++)
		err = marker_field_check(&filter->tests[i].field, known, error);
	return err;
}

/* An event is its own start, and takes no time. */
u64 marker_event_builtin(enum operand_source source)
{
	struct marker_interval now __uninitialized;

	now.id = raw_smp_processor_id() << MARKER_INDEX_BITS;
	now.cgroup_id = source == OPERAND_CGROUP ? marker_current_cgroup_id() : 0;
	marker_starter_init(&now.starter);
	return interval_builtin(source, &now, 0);
}

const char *marker_event_comm(void)
{
	return marker_context_comm(__marker_context(__marker_preempt_count()), current->comm);
}

bool marker_test_text(const struct bound_test *test, const struct sample *sample)
{
	const char *text = operand_text(&test->operand, sample);

	return test->glob ? glob_match(test->text, text) : !strcmp(test->text, text);
}
