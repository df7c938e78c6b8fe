# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What a site with two fields adds to a module (bytes)

# The sections that stay in memory once the module is loaded.
weigh() {
	objdump -hw "$BUILD/tests/bench/modules/$1.ko" |
		awk '/ALLOC/ && $2 != ".modinfo" && $2 != "__versions" { sum = sum "+0x" $3 } END { print sum }'
}

bare=$(($(weigh size_bare)))
event=$(($(weigh size_event) - bare))
one=$(($(weigh size_marker)))
three=$(($(weigh size_markers)))
row "the first marker" $((one - bare)) "a TRACE_EVENT" "$event" "8x below"
row "each further marker" $(((three - one) / 2)) "a TRACE_EVENT" "$event" "8x below"
