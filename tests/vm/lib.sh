# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What tests in a guest have, besides tests/lib.sh.

TRACEFS=/sys/kernel/tracing

# load MODULE [PARAMETER=VALUE...], with the modules that it needs.
load() {
	modprobe --first-time "$@" || fail "cannot load $1"
}

# unload MODULE...
unload() {
	rmmod "$@" || fail "cannot unload $*"
}

# set_param MODULE PARAMETER VALUE
set_param() {
	echo "$3" >"/sys/module/$1/parameters/$2"
}

# get_param MODULE PARAMETER
get_param() {
	echo "$(<"/sys/module/$1/parameters/$2")"
}

needs_bpftrace() {
	needs_program bpftrace
	[ -e /sys/kernel/btf/vmlinux ] || skip "this kernel has no BTF, which bpftrace needs"
}

# Out-of-tree modules, the newest first, but for the VM runner's own.
our_modules() {
	local name rest

	while read -r name rest; do
		[[ $rest != *\(*O*\) || $name == stale_int3 ]] || echo "$name"
	done </proc/modules
}

# Leave the guest as the next test expects it.
reset_machine() {
	local file modules tries

	for file in /sys/devices/system/cpu/cpu*/online; do
		[[ ! -e $file || $(<"$file") == 1 ]] || echo 1 >"$file"
	done
	for file in "$TRACEFS"/instances/*/; do
		[ ! -d "$file" ] || rmdir "$file"
	done
	if [ -e "$TRACEFS/events/marker/enable" ]; then
		: >"$TRACEFS/set_event"
		: >"$TRACEFS/trace"
	fi
	# A process that was just killed may still hold a module.
	for ((tries = 0; tries < 50; tries++)); do
		mapfile -t modules < <(our_modules)
		[ ${#modules[@]} -gt 0 ] || return 0
		rmmod "${modules[@]}" 2>/dev/null || sleep 0.1
	done
	echo "these modules cannot be unloaded: ${modules[*]}"
	return 1
}
