# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian packages, unpacked into ./root and never installed.

# Private lists, so that this needs no root and never meets stale ones.
apt_options=(-oDir::State::Lists="$CACHE/apt/lists" -oDir::Cache="$CACHE/apt"
	-oAPT::Sandbox::User="$(id -un)")

update_lists() {
	mkdir -p "$CACHE/apt/lists/partial"
	apt-get "${apt_options[@]}" -qq update >&2
}

# The dependencies of package $1 whose names match $2.
depends() {
	apt-cache "${apt_options[@]}" depends "$1" | awk -v re="$2" '/Depends:/ && $2 ~ re { print $2 }'
}

unpack() {
	local deb

	say "Fetching $*"
	apt-get "${apt_options[@]}" -qq download "$@" >&2
	for deb in *.deb; do
		dpkg-deb -x "$deb" root
		rm "$deb"
	done
}
