#!/bin/sh
# git-tenon hook: @NAME@
# git-tenon binary: @RECORD@
# Written by `git tenon install`; `git tenon uninstall` takes it away.@NOTE@

# One group, so that the shell has read it all before another hook manager,
# started below, can overwrite this file.
{
	tenon=@BINARY@
	CDPATH='' cd -P -- "${0%/*}" && hooks=$PWD && cd -- "$OLDPWD" || exit
	kept=$hooks@KEPT@
	previous=$kept/@NAME@
	[ -e "$previous" ] || [ -L "$previous" ] || previous=

	if ! { [ -f "$tenon" ] && [ -x "$tenon" ]; }; then
		tenon=git-tenon
		if ! command -v "$tenon" >/dev/null; then
			remove='rm'
			[ -z "$previous" ] || remove="mv \"$previous\""
			printf '%s\n' >&2 \
				"git tenon: the @NAME@ hook cannot run, as git-tenon is neither on PATH nor at "@SHOWN@ \
				"  To fix it, install git-tenon again and run: git tenon install" \
				"  To remove the hook: $remove \"$hooks/${0##*/}\""
			exit 1
		fi
	fi
	[ -n "$previous" ] || exec "$tenon" hook @NAME@ "$@"

	# The hook that was here first runs under its own name, from a folder as deep
	# as this one, with links to the files that it had beside it.
	for file in "$hooks"/* "$hooks"/.[!.]*; do
		name=${file##*/}
		case $name in
		pre-commit | pre-merge-commit | pre-push | pre-receive | "${0##*/}" | *.sample) continue ;;
		esac
		[ ! -e "$file" ] || [ -e "$kept/$name" ] || ln -s "../${hooks##*/}/$name" "$kept/$name"
	done

	input=
	case ${previous##*/} in pre-push | pre-receive) input=$(cat) || exit ;; esac
	feed() {
		if [ -z "$input" ]; then
			"$@"
		else
			"$@" <<-END
				$input
			END
		fi
	}
	[ ! -x "$previous" ] || feed "$previous" "$@" || exit
	feed exec "$tenon" hook @NAME@ "$@"
}
