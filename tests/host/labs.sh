# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# labs/check, as an instructor runs it. `make test-labs` tries every lab.

TIME_LIMIT=600

# As students hand it in: with a space in its name, CRLF, and a rig that they have changed.
test_a_students_folder() {
	mkdir 'my lab'
	cp "$TOP/labs/slow/solution/store.c" 'my lab'
	printf ' write_journal()\r\n\r\n' >'my lab/answer.txt'
	echo '#error not the rig' >'my lab/rig.h'
	"$TOP/labs/check" slow 'my lab' | tee out
	assert_contains "$(<out)" '3 of 3 points'
}

test_a_missing_file_is_named() {
	assert_fails "./bank.c is missing" "$TOP/labs/check" hang .
	assert_fails "slow|hang|overlap" "$TOP/labs/check" fourth .
}
