# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# runs-on: 6.12 6.12/icount debug
# One round of what make torture does at length.

# shellcheck disable=SC2034
TIME_LIMIT=400

test_a_round_of_torture() {
	torture 1 0 1 | tee totals
	assert_matches "$(<totals)" ' checked=[1-9].* dropped=[1-9].* offlines=[1-9].* kills=[1-9]'
}
