// SPDX-License-Identifier: GPL-2.0
/* A probe with no format: log each signed field of each ds_* marker. */
#include <linux/marker_probe.h>

static void log_fields(const struct marker_hook *hook, const u64 *args)
{
	const struct marker_field *field;

	marker_for_each_field(field, &hook->point->format)
		if (field->type == MARKER_SIGNED)
			pr_info_ratelimited("%s: %s is %lld\n", hook->point->name, field->name,
					    (s64)marker_number(field, args));
}

static struct marker_probe fields_probe = {
	.name = "fields",
	.pattern = "ds_*",
	.hit = log_fields,
};

module_marker_probes(&fields_probe);

MODULE_DESCRIPTION("Log the signed fields of the sample data store's markers");
MODULE_LICENSE("GPL");
