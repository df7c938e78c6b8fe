// SPDX-License-Identifier: GPL-2.0
/* Any duration is refused, or reads back the same when printed in seconds. */
#include <assert.h>

#include "../../tools/util/units.c"
#include "../../tools/util/util.c"

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	u64 ns, again;

	if (!parse_duration(text, size % 2 ? NSEC_PER_SEC : 0, &ns)) {
		assert(!parse_duration(format_seconds(ns).text, NSEC_PER_SEC, &again));
		assert(again == ns);
	}
	free(text);
	return 0;
}
