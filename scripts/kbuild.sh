# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kbuild writes beside the sources, so each kernel gets a tree of links to them.

# link_sources FROM TO PATH...
link_sources() {
	local from=$1 to=$2

	mkdir -p "$to"
	find "$to" -xtype l -delete
	(cd "$from" && find "${@:3}" \( -name '.?*' -o -samefile "$TOP/build" \) -prune -o -xtype f \
		\( -name '*.[chS]' -o -name '*.mk' -o -name Kbuild -o -name Makefile \) ! -name '*.mod.c' -print0) |
		while IFS= read -rd '' file; do
			[ ! "$to/$file" -ef "$from/$file" ] || continue
			mkdir -p "$(dirname "$to/$file")"
			ln -sfn "$from/$file" "$to/$file"
		done
}

# A line of Kbuild for each C file in the folders given.
module_per_file() {
	local dir file

	for dir; do
		for file in "$dir"/*.c; do
			[[ ! -e $file || $file == *.mod.c ]] || echo "obj-m += ${file%.c}.o"
		done
	done
}

# guest_kbuild [DIR...]: marker.ko, the samples, and a module from each file in the DIRs.
guest_kbuild() {
	echo "include $TOP/Kbuild"
	echo "obj-m += samples/"
	(cd "$TOP" && module_per_file "$@")
}
