# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# spin searches every interleaving of tests/model/table.pml.

# verify [-DMACRO]: the verifier's report is left in "report".
verify() {
	"$TOP/scripts/need" model
	spin "$@" -a "$TOP/tests/model/table.pml"
	gcc -O0 -w -DSAFETY -o pan pan.c
	./pan -n -w22 >report
	assert_lacks "$(<report)" "depth too small"
}

test_the_slot_protocol_holds() {
	verify
	assert_contains "$(<report)" "errors: 0"
	assert_lacks "$(<report)" "Search not completed"
}

test_each_safeguard_is_needed() {
	for safeguard in GENERATION CLAIM_CMPXCHG LIST_CMPXCHG; do
		verify "-DNO_$safeguard"
		assert_contains "$(<report)" "assertion violated"
	done
}
