# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2030,SC2034
# bash completion.

# offers LINE: what Tab would offer at its end.
offers() (
	set +e
	trap - ERR
	COMP_LINE=$1 COMP_POINT=${#1}
	read -ra COMP_WORDS <<<"$1"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	_kmark kmark 2>/dev/null
	echo "${COMPREPLY[*]}"
)

test_commands_options_files_and_names() {
	# shellcheck source=/dev/null
	. /usr/share/bash-completion/bash_completion || true
	. "$TOP/packaging/completion.bash"
	touch cmd_saved.json
	assert_equal "$(offers 'kmark stat cmd_')" ''
	[ ! -e /sys/module/marker ] || fail "completing loaded marker.ko"

	load marker
	load cmd_load
	assert_equal "$(offers 'kmark di')" 'disable diff'
	assert_equal "$(offers 'kmark stat --wh')" --where
	assert_equal "$(offers 'kmark stat --ou')" --output
	assert_equal "$(offers 'kmark stat --json cmd_rea')" cmd_read
	assert_equal "$(offers 'kmark stat --duration ')" ''
	assert_equal "$(offers 'kmark stat -o cmd_')" cmd_saved.json
	assert_equal "$(offers 'kmark diff cmd_')" cmd_saved.json
	assert_contains "$(offers 'kmark stat cmd_read -- slee')" sleep
}
