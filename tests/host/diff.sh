# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# kmark diff. The stored files are of format version 1, and must stay readable as they are.
# Both come from cmd_load in a guest; in the second, reads of fd 4 take three times as long.
. "$TOP/tests/command.sh"

BEFORE=$TOP/tests/data/stat-v1-before.json
AFTER=$TOP/tests/data/stat-v1-after.json

setup() {
	PATH=$TOP/build/bin:$PATH
}

test_what_moved_is_told_from_what_did_not() {
	kmark diff "$BEFORE" "$AFTER" --json >out
	jq -c 'select(.name == "cmd_read") | [.group // .step, .verdict]' out >verdicts
	assert_contains "$(<verdicts)" '[null,"slower"]'
	assert_contains "$(<verdicts)" '["fd=3","within noise"]'
	assert_contains "$(<verdicts)" '["fd=4","slower"]'
	assert_contains "$(<verdicts)" '["fd=5","only in B"]'
	assert_contains "$(<verdicts)" '["locked -> end","slower"]'
	assert_json out cmd_read '.group != "fd=4" or (.p50_ns.change > 1.8 and .p50_ns.change < 2.2)'
	assert_json out cmd_io '.verdict == "too few samples"'
	expect 0 kmark diff "$AFTER" "$BEFORE"
	assert_matches "$out" 'cmd_read fd=4: faster.*p50 +[0-9]+ us +[0-9]+ us +-6[0-9.]+%  faster \(p <'
}

test_a_file_does_not_differ_from_itself() {
	kmark diff "$BEFORE" - --json <"$TOP/tests/data/stat-v1-before.json" >out
	assert_json out cmd_read '.verdict == "within noise" and .p99_ns.change == 0'
}

test_runs_in_one_file_add_up() {
	cat "$BEFORE" "$BEFORE" >twice
	kmark diff "$BEFORE" twice --json >out
	assert_json out cmd_read '.count.change == 1 and .rate.change == 0 and .p50_ns.change == 0'
}

test_a_large_change_is_a_factor() {
	cat "$BEFORE"{,,,,,,,,,,,} >twelve
	expect 0 kmark diff "$BEFORE" twelve
	assert_matches "$out" $'count +[0-9]+ +[0-9]+ +12x\n'
}

test_files_from_other_systems_read_the_same() {
	local file

	sed 's/$/\r/' "$AFTER" >crlf
	printf '\xef\xbb\xbf%s' "$(<"$AFTER")" >bom
	sed 's/^/\n \t\n/' "$AFTER" >blank-lines
	jq -S . "$AFTER" >pretty
	jq -s . "$AFTER" >array
	jq -c '.novelty = {}' "$AFTER" >new-key
	sed -E 's/("count"|"fd"):([0-9]+)/\1:\2.0e0/g' "$AFTER" >floats
	for file in crlf bom blank-lines pretty array new-key floats; do
		assert_equal "$(kmark diff "$BEFORE" $file --json)" "$(kmark diff "$BEFORE" "$AFTER" --json)"
	done
}

test_an_input_is_never_overwritten() {
	cp "$AFTER" after
	explains 2 'would overwrite the result, after' kmark diff "$BEFORE" after -o ./after
	cmp "$AFTER" after
}

# refused MESSAGE: of the file on standard input.
refused() {
	cat >bad
	echo precious >kept
	explains 1 "$1" kmark diff "$BEFORE" bad -o kept
	assert_equal "$(<kept)" precious
}

test_bad_files_get_one_message() {
	jq -c '.format_version = 2' "$AFTER" | refused 'bad:1: this has format version 2'
	refused 'holds no result' </dev/null
	echo 'cmd_*, over 1.00 s' | refused 'kmark stat GLOB --json'
	echo '{"name": "a"}' | refused 'not a result of kmark stat'
	head -c -20 "$AFTER" | refused 'bad:4: the file ends in the middle'
	iconv -t UTF-16 "$AFTER" | refused 'iconv -f UTF-16'
	jq -c 'del(.hist_ns)' "$AFTER" | refused '"hist_ns" is missing'
	jq -c '.count += 1' "$AFTER" | refused 'which is not "count"'
	jq -c '.count = "many"' "$AFTER" | refused '"count" must be a whole number'
	jq -c '., .pattern = "*"' "$AFTER" | refused 'more than one query'
	explains 1 'cannot read missing' kmark diff "$BEFORE" missing
	explains 2 'needs two files' kmark diff "$BEFORE"
}
