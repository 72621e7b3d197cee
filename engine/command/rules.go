package command

import (
	"fmt"
	"slices"
	"strings"

	"git-tenon/engine/text"
)

// Decision is what a rule, or the gate, says about a command.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Deny  Decision = "deny"
)

// Rule gives a decision to the calls that match its words.
type Rule struct {
	Name     string
	Decision Decision
	// Words are a program and, optionally, arguments.
	Words []string
	// Source is the rule's file and line.
	Source string
}

// Verdict is a decision with its cause.
type Verdict struct {
	Decision Decision `json:"decision"`
	// Rule is the name of the rule that decided, if one did.
	Rule   string `json:"rule,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Rules are the user's and the repository's rules together. Their order does not matter.
type Rules []Rule

// Judge decides by words alone: Deny if any call is denied, Allow if every call is
// allowed, and otherwise Ask.
func (rules Rules) Judge(script string) Verdict {
	verdict := Verdict{Decision: Ask, Reason: "it has no command"}
	for i, call := range Calls(script) {
		switch v := rules.judge(call); {
		case v.Decision == Deny:
			return v
		case i == 0, v.Decision == Ask && (verdict.Decision == Allow || verdict.Rule == "" && v.Rule != ""):
			verdict = v
		}
	}
	return verdict
}

const noRule = "no rule allows "

func (rules Rules) judge(call Call) Verdict {
	find := func(decision Decision, matches func(Rule, Call) bool) int {
		return slices.IndexFunc(rules, func(r Rule) bool { return r.Decision == decision && matches(r, call) })
	}
	by := func(i int, decision Decision, verb string) Verdict {
		rule := rules[i]
		return Verdict{decision, rule.Name, fmt.Sprintf("rule %q (%s) %s %s", rule.Name, text.Line(rule.Source), verb, call.quoted())}
	}
	if i := find(Deny, Rule.catches); i >= 0 {
		return by(i, Deny, "denies")
	}
	if i := find(Ask, Rule.catches); i >= 0 {
		return by(i, Ask, "asks about")
	}
	if call.Doubt != "" {
		return Verdict{Decision: Ask, Reason: text.Line(call.Doubt)}
	}
	allowed := find(Allow, Rule.begins)
	if allowed < 0 {
		return Verdict{Decision: Ask, Reason: noRule + call.quoted()}
	}
	if i := max(find(Deny, Rule.mightCatch), find(Ask, Rule.mightCatch)); i >= 0 {
		return by(i, Ask, "may apply to")
	}
	return by(allowed, Allow, "allows")
}

// begins is the narrow match, for allowing: the call starts with exactly the rule's words.
func (r Rule) begins(call Call) bool {
	return len(call.Words) >= len(r.Words) && slices.EqualFunc(r.Words, call.Words[:len(r.Words)],
		func(want string, word Word) bool { return word == Word{Text: want} })
}

// catches is the wide match, for denying and asking: the program from any folder, and
// the rule's arguments in any order.
func (r Rule) catches(call Call) bool {
	return r.addresses(call, false) && !slices.ContainsFunc(r.Words[1:], func(want string) bool { return !hasArgument(call.Words[1:], want) })
}

// mightCatch reports whether the call's expansions could complete a match.
func (r Rule) mightCatch(call Call) bool {
	return slices.ContainsFunc(call.Words, isDynamic) && r.addresses(call, true)
}

// addresses reports whether the call has the rule's program and subcommand. A subcommand
// is the first operand, so that "git push" leaves "git commit -m push" alone; a word
// after an option may be its value, and is passed over.
func (r Rule) addresses(call Call, orDynamic bool) bool {
	if call.Program() != programName(r.Words[0]) {
		return false
	}
	if len(r.Words) == 1 || isOption(r.Words[1]) || strings.ContainsAny(r.Words[1], "/.:=~") {
		return true
	}
	for i, word := range call.Words[1:] {
		if word.Text == r.Words[1] || orDynamic && word.Dynamic {
			return true
		}
		if !word.Dynamic && !isOption(word.Text) && !strings.HasPrefix(word.Text, "+") && !isOption(call.Words[i].Text) {
			break
		}
	}
	return false
}

func hasArgument(args []Word, want string) bool {
	if slices.ContainsFunc(args, func(arg Word) bool {
		return arg.Text == want || isOption(want) && strings.HasPrefix(arg.Text, want+"=")
	}) {
		return true
	}
	// -rf is also -fr and -r -f; a longer word, such as find's -delete, is one option.
	const longestCluster = len("-fdx")
	return isCluster(want) && len(want) <= longestCluster && !strings.ContainsFunc(want[1:], func(letter rune) bool {
		return !slices.ContainsFunc(args, func(arg Word) bool {
			return isCluster(arg.Text) && !strings.Contains(arg.Text, " ") && strings.ContainsRune(arg.Text, letter)
		})
	})
}
