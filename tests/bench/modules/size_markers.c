// SPDX-License-Identifier: GPL-2.0
#include <linux/marker.h>

#define MARKS do {							\
	trace_mark(size_first, "fd %d len %zu", fd, len);		\
	trace_mark(size_other, "id %d max %zu", fd, len);		\
	trace_mark(size_third, "nr %d min %zu", fd, len);		\
} while (0)
#include "size.h"
