# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A scratch root: the host's /usr, /etc and /var under overlays, which take every write.
# Use it in a mount namespace of its own.

# mount_root ROOT CHANGES [LAYER]: LAYER holds the CHANGES of an earlier root.
mount_root() {
	local root=$1 changes=$2 layer=${3-} dir

	mkdir -p "$root"
	mount -t tmpfs -o mode=755 tmpfs "$root"
	mkdir -p "$root"/{boot,dev,home,mnt,proc,root,run,sys,tmp}
	chmod 1777 "$root/tmp"
	for dir in usr etc var; do
		mkdir -p "$root/$dir" "$changes"/{,overlay/}"$dir"
		mount -t overlay overlay "$root/$dir" \
			-o "lowerdir=${layer:+$layer/$dir:}/$dir,upperdir=$changes/$dir,workdir=$changes/overlay/$dir"
	done
	find / -maxdepth 1 -lname 'usr/*' -exec cp -P {} "$root" \;
	cp -L --remove-destination /etc/resolv.conf "$root/etc"
	mount -t proc -o ro proc "$root/proc"
	mknod -m 666 "$root/dev/null" c 1 3
	mknod -m 666 "$root/dev/zero" c 1 5
	mknod -m 666 "$root/dev/urandom" c 1 9
	mkdir -m 1777 "$root/dev/shm"
	ln -s /proc/self/fd "$root/dev/fd"
	ln -s fd/0 "$root/dev/stdin"
	ln -s fd/1 "$root/dev/stdout"
	ln -s fd/2 "$root/dev/stderr"
}

# share ROOT ro|rw DIR
share() {
	mkdir -p "$1$3"
	mount --bind -o "$2" "$3" "$1$3"
}

# in_root ROOT COMMAND...; nothing there can load a module into the host's kernel.
in_root() {
	setpriv --bounding-set -sys_module chroot "$1" \
		env HOME=/root PATH=/usr/lib/ccache:/usr/local/bin:/usr/sbin:/usr/bin \
		DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# make_layer DIR PACKAGE...
make_layer() {
	local root=$1/root

	[ ! -e "$1/ready" ] || return 0
	say "Putting the packaging tools into $1, once"
	rm -rf "$1"
	mount_root "$root" "$1"
	in_root "$root" rm -f /var/lib/man-db/auto-update
	in_root "$root" apt-get -qq update
	in_root "$root" apt-get -qq install --no-install-recommends \
		-oDpkg::Use-Pty=0 -oDpkg::Options::=--force-unsafe-io "${@:2}" >"$1/log"
	umount -R "$root"
	touch "$1/ready"
}
