package brief

import (
	"regexp"
	"sync"
)

// inlineSecret finds a literal value where shell text usually has a secret: in a
// variable or option named like one, after Bearer, and as an address's password.
var inlineSecret = sync.OnceValue(func() *regexp.Regexp {
	const name = `(?:token|secret|passw(?:or)?d|key|credentials?)`
	const value = `(?:"[^"$][^"]*"|'[^']*'|[^\s"'$;&|][^\s"';&|]*)`
	return regexp.MustCompile(`(?i)(` + name + `=|--[\w-]*` + name + ` +|bearer +)` + value + `|(://[^\s/:@]*:)[^\s/@$]+(@)`)
})

// Masked returns the Brief for showing, without the secrets that its commands seem to hold.
func (b Brief) Masked() *Brief {
	c := &b.Config
	for _, script := range []*string{
		&c.Agent.Command, &c.Codex.Command, &c.Hooks.AfterCreate, &c.Hooks.BeforeRun, &c.Hooks.AfterRun, &c.Hooks.BeforeRemove,
	} {
		*script = inlineSecret().ReplaceAllString(*script, "${1}${2}"+mask+"${3}")
	}
	return &b
}
