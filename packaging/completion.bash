# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# bash completion for kmark. Commands and options are read from its --help.

# Not by `kmark list`, which would load marker.ko. Only root can read the file.
_kmark_names() {
	sed -n 's/^site name=\([A-Za-z0-9_]*\) .*/\1/p' /proc/marker/markers 2>/dev/null | sort -u
}

_kmark_words() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# shellcheck disable=SC2034
_kmark() {
	local cur prev words cword split help takes_value i

	_init_completion -s || return
	if [[ $cword == 1 || ($cword == 2 && $prev == help) ]]; then
		_kmark_words "--help $("$1" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')"
		return
	fi
	for ((i = 2; i < COMP_CWORD; i++)); do
		if [ "${COMP_WORDS[i]}" = -- ]; then
			_command_offset $((i + 1))
			return
		fi
	done

	help=$("$1" "${words[1]}" --help 2>/dev/null) || return
	takes_value=$'\n'" +(-., )?$prev(, --[a-z-]+)? ([A-Z]+)"
	if [[ $prev == -* && $help =~ $takes_value ]]; then
		[ "${BASH_REMATCH[3]}" != FILE ] || _filedir
	elif [[ $cur == -* ]]; then
		_kmark_words "$(sed -nE 's/^ +(-., )?(--[a-z-]+) .*/\2/p' <<<"$help")"
	elif [[ ${help%%$'\n'*} == *GLOB* ]]; then
		_kmark_words "$(_kmark_names)"
	else
		_filedir
	fi
}

complete -F _kmark kmark
