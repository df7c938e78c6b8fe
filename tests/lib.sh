# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Assertions, for tests on the host and in a guest. A test runs under `set -e`.

fail() {
	local frame=1

	while [[ ${BASH_SOURCE[frame]} == */lib.sh ]]; do
		frame=$((frame + 1))
	done
	echo "${BASH_SOURCE[frame]#"$TOP"/}:${BASH_LINENO[frame - 1]}: $*" >&2
	exit 1
}

# skip REASON, where this kernel lacks what the test is about.
skip() {
	echo "$*"
	exit 77
}

# needs_program NAME: the arm64 guest has few. Elsewhere a missing one is a failure.
needs_program() {
	[ "${KERNEL-}" != arm64 ] || command -v "$1" >/dev/null || skip "the arm64 guest has no $1"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
	[ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# assert_range ACTUAL LOWEST [HIGHEST]
assert_range() {
	if ! [[ $1 =~ ^-?[0-9]+$ ]] || (($1 < $2 || $1 > ${3-$1})); then
		fail "got '$1', expected $2 to ${3-any more}"
	fi
}

# assert_contains TEXT PART
assert_contains() {
	[[ $1 == *"$2"* ]] || fail "no '$2' in:"$'\n'"$1"
}

# assert_lacks TEXT PART
assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "unexpected '$2' in:"$'\n'"$1"
}

# assert_matches TEXT REGEX
assert_matches() {
	[[ $1 =~ $2 ]] || fail "nothing matches '$2' in:"$'\n'"$1"
}

# assert_fails MESSAGE COMMAND...: it fails, with MESSAGE on its standard error.
assert_fails() {
	local errors

	! errors=$("${@:2}" 2>&1 >/dev/null) || fail "'${*:2}' should have failed"
	assert_contains "$errors" "$1"
}

# json FILE NAME FILTER: apply FILTER to the objects in FILE that have this name.
json() {
	jq -rc --arg name "$2" "select(.name == \$name) | $3" "$1"
}

# assert_json FILE NAME CONDITION: there is such an object, and all of them meet CONDITION.
assert_json() {
	jq -es --arg name "$2" "map(select(.name == \$name) | $3) | length > 0 and all" "$1" >/dev/null ||
		fail "$2 does not meet '$3' in:"$'\n'"$(<"$1")"
}

# wait_until COMMAND...: the test's time limit bounds the wait.
wait_until() {
	until "$@"; do
		sleep 0.1
	done
}
