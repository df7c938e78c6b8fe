// SPDX-License-Identifier: GPL-2.0
#define PEER_START_ONLY
#define CREATE_TRACE_POINTS
#include "peer_events.h"

#define MARKS trace_peer_start(fd, len)
#include "size.h"
