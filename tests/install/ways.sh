# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Each way of installing. The compiler runs on the host, in the scratch root; modules
# load only in a guest.
. "$TOP/tests/install/root.sh"
TIME_LIMIT=3600

setup() {
	local tools name

	read -ra tools <<<"$("$TOP/scripts/need" --list man) $("$TOP/scripts/need" --list deb)"
	tools+=(dkms lintian ccache bash-completion)
	layer=$CACHE/install-$(sha256sum <<<"${tools[*]}" | cut -c1-8)
	make_layer "$layer" "${tools[@]}"
	changes=$(mktemp -dp "$WORK")
	root=$changes/root
	mount_root "$root" "$changes" "$layer"
	share "$root" ro "$TOP"
	share "$root" rw "$CACHE"
	for name in 6.12 6.1; do
		add_kernel "$name"
	done
	run git -c safe.directory='*' clone -q "file://$TOP" /root/kmark
	new_files >before
}

run() {
	in_root "$root" KMARK_CACHE="$CACHE" CCACHE_DIR="$CACHE/ccache" "$@"
}

release() {
	ls "$("$TOP/scripts/kernel" "$1")/root/lib/modules"
}

kdir() {
	echo "/lib/modules/$(release "$1")/build"
}

# As a package of headers would.
add_kernel() {
	local dir

	dir=$root/lib/modules/$(release "$1")
	mkdir -p "$dir/kernel"
	ln -s "$("$TOP/scripts/kernel" "$1")/build" "$dir/build"
	touch "$dir"/modules.{order,builtin,builtin.modinfo}
	run depmod "${dir##*/}"
}

# What the root has gained, but for DKMS's key and for folders that others may share.
new_files() {
	local file

	(cd "$changes" && find usr etc var ! -type c \( ! -type d -o -name '*kmark*' \)) |
		grep -vE '^var/(log|cache)/|^var/lib/dkms/mok\.' | sort | while read -r file; do
		[[ -e /$file || -e $layer/$file ]] || echo "$file"
	done
}

assert_nothing_left() {
	new_files | diff before -
	assert_lacks "$(cat "$root"/lib/modules/*/modules.dep)" marker
	assert_lacks "$(run ldconfig -p)" kmark
}

# build_template PREFIX KERNEL
build_template() {
	rm -rf "$root/home/lab"
	cp -r "$root$1/share/kmark/template" "$root/home/lab"
	run make -C /home/lab -j"$(nproc)" KDIR="$(kdir "$2")" KCFLAGS=-Werror
}

# use_in_guest PREFIX KERNEL; the icount mode needs no module from the checkout.
use_in_guest() {
	build_template "$1" "$2"
	run "$TOP/scripts/vm" -b nothing -k "$2" -m icount -c 1 -t 900 "$TOP/tests/install/guest" /home/lab
}

# assert_user_space PREFIX
assert_user_space() {
	assert_contains "$(run man kmark)" 'measure the kernel through its markers'
	assert_contains "$(run bash -c '. /usr/share/bash-completion/bash_completion
		__load_completion kmark; complete -p kmark')" _kmark
	printf '#include <kmark_stack.h>\nint main(void) { return 0; }\n' >"$root/tmp/user.c"
	run cc -o /tmp/user /tmp/user.c -Wl,--no-as-needed -lkmark-stack
	assert_contains "$(run ldd /tmp/user)" "libkmark-stack.so.0 => $1"
}

test_packages() {
	run make -C /root/kmark deb
	mv "$root/root/kmark/build/deb" "$root/tmp"
	run sh -c 'lintian --allow-root --fail-on error,warning /tmp/deb/*.changes'
	run sh -c 'dpkg -i /tmp/deb/*.deb'
	assert_fails 'apt-get remove kmark' run make -C /root/kmark uninstall PREFIX=/usr
	run make -C /root/kmark uninstall
	rm -r "$root/root/kmark"
	assert_user_space /lib
	use_in_guest /usr 6.12
	use_in_guest /usr 6.1
	run dpkg --purge kmark kmark-dbgsym kmark-dev kmark-dkms libkmark-stack0 libkmark-stack0-dbgsym
	assert_nothing_left
}

test_make_install() {
	local make=(run make -C /root/kmark -j"$(nproc)" KDIR="$(kdir 6.12)")
	local staged=(DESTDIR='/tmp/a stage' PREFIX=/opt/k)

	"${make[@]}" install "${staged[@]}"
	run '/tmp/a stage/opt/k/bin/kmark' --help
	[ -e "$root/tmp/a stage/lib/modules/$(release 6.12)/extra/kmark/marker.ko" ]
	assert_nothing_left
	"${make[@]}" uninstall "${staged[@]}"
	assert_equal "$(find "$root/tmp/a stage" ! -type d -o -name '*kmark*')" ''

	"${make[@]}" install
	mv "$root/root/kmark" "$root/root/away"
	assert_user_space /usr/local
	use_in_guest /usr/local 6.12
	assert_fails "marker.ko, which is not installed for Linux $(release 6.1)" build_template /usr/local 6.1
	sed -i /mine_probe/d "$root/home/lab/Makefile"
	run make -C /home/lab KDIR="$(kdir 6.1)"
	run make -C /root/away uninstall
	assert_nothing_left
}

test_make_install_dkms() {
	run make -C /root/kmark -j"$(nproc)" install-dkms KDIR="$(kdir 6.12)"
	assert_fails "dkms autoinstall -k $(release 6.1)" build_template /usr/local 6.1
	run dkms autoinstall -k "$(release 6.1)"
	run make -C /root/kmark install-dkms KDIR="$(kdir 6.12)"
	build_template /usr/local 6.12
	use_in_guest /usr/local 6.1
	run make -C /root/kmark uninstall
	assert_nothing_left
}
