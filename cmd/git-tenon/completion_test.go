package main

import (
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
)

// Each driver prints what its shell offers for the line in $1, going through the
// completion of git that comes with git or the shell.
var shellDrivers = map[string]string{
	"bash": `
		for file in /usr/share/bash-completion/completions/git "$(git --exec-path)"/../../share/bash-completion/completions/git; do
			[ -f "$file" ] && . "$file" && break
		done
		eval "$(git-tenon completion bash)"
		COMP_LINE=$1 COMP_POINT=${#1}
		read -r -a COMP_WORDS <<<"$1"
		[[ $1 == *' ' ]] && COMP_WORDS+=('')
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		handler=$(complete -p "${COMP_WORDS[0]}")
		handler=${handler#*-F }
		"${handler%% *}"
		printf '%s\n' "${COMPREPLY[@]}"`,
	"fish": `
		git-tenon completion fish | source
		complete --do-complete $argv[1]`,
	// zsh completes only on a terminal, so a second zsh gets one and lists its matches there.
	"zsh": `
		mkdir -p ~/functions && git-tenon completion zsh >~/functions/_git-tenon
		zmodload zsh/zpty
		zpty inner zsh -f
		zpty -w inner 'fpath=(~/functions $fpath); autoload compinit; compinit -u -D'
		zpty -w inner 'compadd() { local -a all; builtin compadd -O all "$@"; print -l -- $all >>~/offered; builtin compadd "$@" }'
		zpty -w inner ': >~/offered; comppostfuncs=(exit)'
		zpty -w inner "$1"$'\t'
		while zpty -r inner line; do :; done
		cat ~/offered`,
}

func TestCompletion(t *testing.T) {
	for shell, driver := range shellDrivers {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			testenv.Need(t, shell)
			repo := scratchRepo(t)
			repo.Write("README", "text")
			repo.Commit("Start")
			repo.Git("tenon", "init", "fix-login", "--workflow", "simple")
			for line, want := range map[string]string{
				"git-tenon adv":                         "advance",
				"git tenon review ack":                  "acknowledge",
				"git tenon status fix":                  "fix-login",
				"git tenon transition ch":               "change-complete",
				"git tenon check fix-login --event cha": "change-complete",
				"git tenon init new --tra":              "--track",
				"git tenon init new --track b":          "backend",
			} {
				args := []string{"-c", driver, shell, line}
				if shell == "fish" {
					args = slices.Delete(args, 2, 3)
				}
				if offered := strings.Fields(repo.Run(shell, args...)); !slices.Contains(offered, want) || slices.Contains(offered, "uninstall") {
					t.Errorf("%q offers %q, want %s", line, offered, want)
				}
			}
		})
	}
}
