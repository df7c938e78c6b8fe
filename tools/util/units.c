// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "units.h"

#define MAX_DIGITS 38	/* that always fit an s128 */

struct number format_integer(s128 value)
{
	unsigned __int128 rest = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
	struct number number;
	char digits[sizeof(number.text)], *first = digits + sizeof(digits);

	*--first = '\0';
	do {
		*--first = '0' + rest % 10;
		rest /= 10;
	} while (rest);
	if (value < 0)
		*--first = '-';
	memcpy(number.text, first, digits + sizeof(digits) - first);
	return number;
}

struct number format_hex(u64 value)
{
	struct number number;

	snprintf(number.text, sizeof(number.text), "0x%llx", value);
	return number;
}

struct number format_ns_rounded(s128 ns, enum rounding rounding)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	struct number number;
	s128 step = 1;
	size_t unit = 0;
	double scaled;

	while (ns / step >= 1000 && step < NSEC_PER_SEC)
		step *= 10;
	if (rounding != ROUND_DOWN)
		ns += rounding == ROUND_UP ? step - 1 : step / 2;
	ns -= ns % step;
	for (scaled = ns; scaled >= 1000 && unit < ARRAY_SIZE(units) - 1; unit++)
		scaled /= 1000;
	snprintf(number.text, sizeof(number.text), "%.*f %s",
		 unit ? (scaled < 10) + (scaled < 100) : 0, scaled, units[unit]);
	return number;
}

struct number format_ns(s128 ns)
{
	return format_ns_rounded(ns, ROUND_NEAREST);
}

struct number format_seconds(s128 ns)
{
	struct number number = format_integer(ns / NSEC_PER_SEC);
	size_t len = strlen(number.text);

	snprintf(number.text + len, sizeof(number.text) - len, ".%09llu", (u64)(ns % NSEC_PER_SEC));
	return number;
}

struct number format_real(double value)
{
	struct number number;

	snprintf(number.text, sizeof(number.text), fabs(value) < 100 ? "%.3g" : "%.0f", value);
	return number;
}

const char *scan_integer(const char *text, s128 *value)
{
	bool negative = *text == '-';
	size_t digits;

	text += negative;
	digits = strspn(text, "0123456789");
	if (!digits || digits > MAX_DIGITS)
		return NULL;
	for (*value = 0; digits--; text++)
		*value = *value * 10 + (*text - '0');
	if (negative)
		*value = -*value;
	return text;
}

u64 duration_unit(const char *name)
{
	static const struct {
		u64 ns;
		const char *names[5];
	} units[] = {
		{ 1, { "ns", "nsec" } },
		{ 1000, { "us", "usec", "\u00b5s", "\u03bcs" } },
		{ NSEC_PER_MSEC, { "ms", "msec" } },
		{ NSEC_PER_SEC, { "s", "sec", "secs", "second", "seconds" } },
		{ 60 * NSEC_PER_SEC, { "m", "min", "mins", "minute", "minutes" } },
		{ 3600 * NSEC_PER_SEC, { "h", "hour", "hours" } },
		{ 86400 * NSEC_PER_SEC, { "d", "day", "days" } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		for (size_t j = 0; j < ARRAY_SIZE(units[i].names) && units[i].names[j]; j++)
			if (!strcasecmp(name, units[i].names[j]))
				return units[i].ns;
	return 0;
}

static const char *skip_spaces(const char *text)
{
	return text + strspn(text, " \t\r\n");
}

const char *parse_duration(const char *text, u64 default_unit, u64 *ns)
{
	long double total = 0;
	bool first = true;

	text = skip_spaces(text);
	if (strchr(text, ','))
		return "has a comma; write a decimal point, as in 1.5s";
	do {
		char *name __autofree = NULL;
		long double amount;
		char *end;
		u64 unit;

		amount = strtold(text, &end);
		if (end == text || !(isdigit((unsigned char)*text) || *text == '.'))
			return "is not a duration; write one such as 500us, 5ms or 2s";
		text = skip_spaces(end);
		name = xstrndup(text, strcspn(text, "0123456789. \t\r\n"));
		text = skip_spaces(text + strlen(name));
		if (!*name && first && !*text)
			unit = amount ? default_unit : 1;
		else
			unit = duration_unit(name);
		if (!unit)
			return "needs one of the units ns, us, ms, s, m, h or d, as in 5ms";
		total += amount * unit;
		first = false;
	} while (*text);
	if (total > INT64_MAX)
		return "is too long; the limit is 292 years";
	*ns = roundl(total);
	return NULL;
}

u64 clock_ns(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

u64 now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}
