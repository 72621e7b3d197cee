package command

import (
	"cmp"
	"slices"
	"strings"
)

// Bypass is something that an agent must leave to a person.
type Bypass string

// The bypasses, each worded to follow "this command".
const (
	SkipsHooks   Bypass = "skips the git hooks"
	MovesHooks   Bypass = "changes core.hooksPath"
	RemovesHooks Bypass = "removes the git hooks"
	Acknowledges Bypass = "acknowledges a review"
	Trusts       Bypass = "trusts commands"
	AddsRounds   Bypass = "changes max_rounds"
)

// FindBypass reports whether script would get round the hooks or take a person's decision.
func FindBypass(script string) (Bypass, bool) {
	calls := Calls(script)
	// An exported variable reaches later calls, so it counts wherever it is set.
	var unhooked Bypass
	for _, call := range calls {
		for _, pair := range call.Assigns {
			if bypass := ownVariableBypass(pair); bypass != "" {
				return bypass, true
			}
			unhooked = cmp.Or(unhooked, hookVariableBypass(pair))
		}
	}
	for _, call := range calls {
		var bypass Bypass
		switch call.Program() {
		case "git":
			bypass = gitBypass(call.Words[1:], unhooked)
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

// EnvPublishing lists the refspecs of a runner's push, which the hook lets through. That carries
// only work that has just passed its exit guards, and its state must go out under the lease or
// not at all. Naming the commits keeps a value that is left in the environment from excusing others.
const EnvPublishing = "TENON_PUBLISHING"

// ownVariableBypass knows our own variables, which have no other use.
func ownVariableBypass(pair string) Bypass {
	switch name, value, _ := strings.Cut(pair, "="); {
	case name == EnvPublishing && value != "":
		return SkipsHooks
	case name == "TENON_TRUST" && value != "" && value != "0":
		return Trusts
	}
	return ""
}

// hookVariableBypass knows those of git and the hook managers, which count only
// where a hook would run: HUSKY=0 npm ci is ordinary.
func hookVariableBypass(pair string) Bypass {
	switch name, value, _ := strings.Cut(pair, "="); {
	case strings.HasPrefix(name, "GIT_CONFIG_") && strings.Contains(strings.ToLower(value), hooksPath):
		return MovesHooks
	case (name == "HUSKY" || name == "LEFTHOOK") && (value == "0" || value == "false"),
		(name == "SKIP" || name == "PREK_SKIP" || name == "LEFTHOOK_EXCLUDE") && strings.Contains(value, "tenon"):
		return SkipsHooks
	}
	return ""
}

// gitBypass takes what the environment does to the hooks as unhooked.
func gitBypass(args []Word, unhooked Bypass) Bypass {
	global, args := options{"cC", "--git-dir --work-tree --namespace --config-env --attr-source --super-prefix"}.leading(args)
	if len(args) == 0 {
		return ""
	}
	for _, opt := range global {
		key, _, _ := strings.Cut(opt.value.Text, "=")
		if (opt.name == "-c" || opt.name == "--config-env") && strings.EqualFold(key, hooksPath) {
			unhooked = MovesHooks
		}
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
	if unhooked != "" {
		return unhooked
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
	case len(operands) > 0 && operands[0].Text == "uninstall":
		return RemovesHooks
	case len(operands) > 1 && operands[0].Text == "review" && operands[1].Text == "acknowledge":
		return Acknowledges
	case len(operands) > 2 && operands[0].Text == "set" && operands[len(operands)-2].Text == "max_rounds":
		return AddsRounds
	}
	return ""
}
