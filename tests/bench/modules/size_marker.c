// SPDX-License-Identifier: GPL-2.0
#include <linux/marker.h>

#define MARKS trace_mark(size_first, "fd %d len %zu", fd, len)
#include "size.h"
