// SPDX-License-Identifier: GPL-2.0
/* build: -shared -fPIC */
/* The plugins differ in a name only, so each lands where the last one was. */
#include "stk.h"

static __frame void plugin_two(void)
{
	fire("hits 1");
}

void (*const entry)(void) = plugin_two;
