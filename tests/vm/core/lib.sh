# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Drive core_fire, and read /proc/marker without the kmark command.

PROC=/proc/marker

control() {
	echo "$*" >$PROC/control || fail "'$*' was refused: $(<$PROC/control)"
}

# measure [OPTION...]: load marker.ko and core_fire, and enable all of its markers.
measure() {
	load -a marker core_fire
	control enable 'core_*' "$@"
}

# fire VERB [in=CONTEXT] [cpu=N] [id=N] [n=COUNT] [value=N]
fire() {
	local in=task cpu=0 id=0 n=1 value=0 "${@:2}"

	set_param core_fire run "$1 $in $cpu $id $n $value"
}

# select_records FILE WORDS: set RECORDS to the lines that begin with WORDS.
select_records() {
	local lines line

	mapfile -t lines <"$PROC/$1"
	RECORDS=()
	for line in "${lines[@]}"; do
		[[ "$line " != "$2 "* ]] || RECORDS+=("$line")
	done
}

# expect_records FILE WORDS COUNT
expect_records() {
	select_records "$1" "$2"
	[ ${#RECORDS[@]} = "$3" ] || fail "not $3 of '$2' in:"$'\n'"$(<"$PROC/$1")"
}

# expect FILE WORDS [KEY=VALUE...]: one line begins with WORDS, and it has these pairs.
expect() {
	local pair

	expect_records "$1" "$2" 1
	for pair in "${@:3}"; do
		assert_contains "${RECORDS[0]} " " $pair "
	done
}

# figure KEY, of the line that was last expected.
figure() {
	[[ ${RECORDS[0]} =~ \ $1=([^ ]*) ]] || fail "no $1 in ${RECORDS[0]}"
	echo "${BASH_REMATCH[1]}"
}

# accounts NAME started=N [KEY=N...]: the counters that are not given are 0. stat
# only derives "open", so the table must hold that many too, and the "unseen" ones.
accounts() {
	local started count=0 open=0 dropped=0 unmatched=0 filtered=0 unseen=0 \
		cancelled=0 restarted=0 reclaimed=0 unloaded=0 clock=0 "${@:2}"

	assert_equal "$(grep -c "^open name=$1 " $PROC/open || true)" $((open + unseen))
	expect stat "interval name=$1" "started=$started" "count=$count" "open=$open" \
		"dropped=$dropped" "unmatched=$unmatched" "filtered=$filtered" missed=0 \
		"cancelled=$cancelled" "restarted=$restarted" "reclaimed=$reclaimed" \
		"unloaded=$unloaded" "clock=$clock" \
		"abandoned=$((cancelled + restarted + reclaimed + unloaded + clock))"
}

# source_line TEXT: where core_fire.c has it.
source_line() {
	grep -nF "$1" "$TOP/tests/modules/core_fire.c" | cut -d: -f1
}
