// SPDX-License-Identifier: GPL-2.0
/* The same, with every frame found from its frame pointer. */
/* build: -O0 */
#include "slow_task.c" /* NOLINT(bugprone-suspicious-include) */
