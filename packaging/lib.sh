# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib.sh"

# The one place that has the version.
VERSION=$(sed -n '1 s/.*(\(.*\)).*/\1/p' "$TOP/debian/changelog")
