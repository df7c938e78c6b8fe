# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reading the examples out of the manual's pages.

# indented PAGE: its indented lines, with continued ones joined.
indented() {
	sed -e ':more' -e '/\\$/ { N; s/\\\n\s*//; b more }' "$TOP/Documentation/$1.rst" | sed -nE 's/^\s+//p'
}

# typed PROMPT PAGE: the commands that follow that prompt; $ is the host's and # the guest's.
typed() {
	indented "$2" | sed -n "s/^[$1] //p"
}

# assert_same_tables PAGE FILE: each table that the page shows has its heading in the file.
assert_same_tables() {
	local heading output

	output=$(tr -s ' ' <"$2")
	while read -r heading; do
		assert_contains "$output" "$heading"
	done < <(indented "$1" | grep -E '^[A-Za-z0-9 ]+$' | grep -E '\<(COUNT|NAME|KIND)\>' | tr -s ' ')
}
