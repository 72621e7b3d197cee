package command

import (
	"slices"
	"strings"
)

// Bypass is something that an agent must leave to a person.
type Bypass string

// The bypasses, each worded to follow "this command".
const (
	SkipsHooks   Bypass = "skips the git hooks"
	MovesHooks   Bypass = "changes core.hooksPath"
	Acknowledges Bypass = "acknowledges a review"
	Trusts       Bypass = "trusts commands"
	AddsRounds   Bypass = "changes max_rounds"
)

// FindBypass reports whether script would get round the hooks or take a person's decision.
func FindBypass(script string) (Bypass, bool) {
	calls := Calls(script)
	// An exported variable reaches later calls, so it counts wherever it is set.
	moved := slices.ContainsFunc(calls, func(call Call) bool {
		return slices.ContainsFunc(call.Assigns, func(pair string) bool {
			return strings.HasPrefix(pair, "GIT_CONFIG_") && strings.Contains(strings.ToLower(pair), hooksPath)
		})
	})
	for _, call := range calls {
		var bypass Bypass
		switch call.Program() {
		case "git":
			bypass = gitBypass(call.Words[1:], moved)
		case "git-tenon":
			bypass = tenonBypass(call.Words[1:])
		}
		if bypass != "" {
			return bypass, true
		}
	}
	return "", false
}

const hooksPath = "core.hookspath"

func gitBypass(args []Word, moved bool) Bypass {
	global, args := options{"cC", "--git-dir --work-tree --namespace --config-env --attr-source --super-prefix"}.leading(args)
	if len(args) == 0 {
		return ""
	}
	for _, opt := range global {
		key, _, _ := strings.Cut(opt.value.Text, "=")
		moved = moved || (opt.name == "-c" || opt.name == "--config-env") && strings.EqualFold(key, hooksPath)
	}
	subcommand, args := args[0].Text, args[1:]
	var opts options
	switch subcommand {
	case "tenon":
		return tenonBypass(args)
	case "config":
		return configBypass(args)
	case "commit":
		opts = options{"mFCct", "--message --file --author --date --reuse-message --reedit-message --fixup --squash --template --trailer --cleanup --pathspec-from-file"}
		// -u and -S take a value only when it is attached: -uno is not -n.
		args = slices.Clone(args)
		for i, arg := range args {
			if at := strings.IndexAny(arg.Text, "uS"+opts.short); isCluster(arg.Text) && at > 0 && strings.ContainsAny(arg.Text[at:at+1], "uS") {
				args[i].Text = arg.Text[:at+1]
			}
		}
	case "merge", "pull":
		opts = options{"mFsX", "--message --file --strategy --strategy-option --into-name"}
	case "push":
		opts = options{"o", "--push-option --repo --receive-pack --exec"}
	default:
		return ""
	}
	if moved {
		return MovesHooks
	}
	found, _ := opts.anywhere(args)
	for _, opt := range found {
		if strings.HasPrefix(opt.name, "--no-v") && abbreviates(opt.name, "--no-verify") || subcommand == "commit" && opt.name == "-n" {
			return SkipsHooks
		}
	}
	return ""
}

// configBypass tells writing core.hooksPath from reading it.
func configBypass(args []Word) Bypass {
	found, operands := options{"ft", "--file --blob --type --default --comment --value"}.anywhere(args)
	key := slices.IndexFunc(operands, func(word Word) bool { return strings.EqualFold(word.Text, hooksPath) })
	if key < 0 {
		return ""
	}
	_, reads := given(found, "--get", "--get-all", "--get-regexp")
	unsets := operands[0].Text == "unset" || slices.ContainsFunc(found, func(opt option) bool { return strings.HasPrefix(opt.name, "--uns") })
	if unsets || !reads && key < len(operands)-1 {
		return MovesHooks
	}
	return ""
}

func tenonBypass(args []Word) Bypass {
	_, operands := options{"C", "--event"}.anywhere(args)
	switch {
	case len(operands) > 0 && operands[0].Text == "trust":
		return Trusts
	case len(operands) > 1 && operands[0].Text == "review" && operands[1].Text == "acknowledge":
		return Acknowledges
	case len(operands) > 2 && operands[0].Text == "set" && operands[len(operands)-2].Text == "max_rounds":
		return AddsRounds
	}
	return ""
}
