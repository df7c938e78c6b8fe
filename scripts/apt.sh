# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian packages, unpacked into ./root and never installed.

# Private lists, so that this needs no root and never meets stale ones.
apt_state=$CACHE/apt
apt_options=(-oDir::State::Lists="$apt_state/lists" -oDir::Cache="$apt_state"
	-oAPT::Sandbox::User="$(id -un)")

update_lists() {
	mkdir -p "$apt_state/lists/partial"
	apt-get "${apt_options[@]}" -qq update >&2
}

# The dependencies of package $1 whose names match $2.
depends() {
	apt-cache "${apt_options[@]}" depends "$1" | awk -v re="$2" '/Depends:/ && $2 ~ re { print $2 }'
}

# The packages named, and all that they depend on. Call use_archive first.
with_dependencies() {
	apt-get "${apt_options[@]}" --simulate --no-install-recommends install "$@" |
		awk '$1 == "Inst" { print $2 }'
}

unpack() {
	local deb

	say "Fetching $( (($# > 5)) && echo "$# packages" || echo "$*")"
	apt-get "${apt_options[@]}" -qq download "$@" >&2
	for deb in *.deb; do
		dpkg-deb -x "$deb" root
		rm "$deb"
	done
}

# use_archive NAME OPTION...: from here on, apt has lists of its own, and these options.
use_archive() {
	apt_state=$CACHE/apt-$1
	apt_options+=(-oDir::State::Lists="$apt_state/lists" -oDir::Cache="$apt_state"
		-oDir::State::Status=/dev/null "${@:2}")
	update_lists
}

use_architecture() {
	use_archive "$1" -oAPT::Architecture="$1" -oAPT::Architectures="$1"
}

# Another suite, from the mirror that serves this machine's own.
use_suite() {
	local mirror

	# shellcheck disable=SC2016
	mirror=$(apt-get "${apt_options[@]}" indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	[ -n "$mirror" ] || die "apt knows no Debian mirror to fetch $1 from"
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >suite.list
	use_archive "$1" -oDir::Etc::SourceList="$PWD/suite.list" -oDir::Etc::SourceParts=/dev/null
}
