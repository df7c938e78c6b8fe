// SPDX-License-Identifier: GPL-2.0
#define MARKS
#include "size.h"
