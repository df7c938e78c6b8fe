# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

scene_is_ok() {
	grep -E "^$1 " scenes && grep -qE "^$1 +ok$" scenes
}

cat /proc/stopwatch >scenes
for scene in alone smp preemption migration detach; do
	point "$scene" scene_is_ok "$scene"
done
