package command

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// The codes of the faults with which [Gate.Admit] blocks a command.
const (
	CodeDenied   = "command-denied"
	CodeHeld     = "command-held"
	CodeDeclined = "command-declined"
)

// TrustHint is the way on for a command that waits for a person.
const TrustHint = "git tenon trust"

// Gate decides which commands run. It is safe for concurrent use, and asks one
// question at a time.
type Gate struct {
	Rules Rules
	Store Store
	// Asker is nil when nobody is there to ask; the command is then held.
	Asker Asker
	// TrustAll turns ask into allow. It is TENON_TRUST=1.
	TrustAll bool
	// Withheld names the variables that no command inherits, such as git's own for a repository.
	Withheld []string

	asking sync.Mutex
}

// Judge says what Admit would do, without asking or writing anything.
func (g *Gate) Judge(c Command) (Verdict, error) {
	if !filepath.IsLocal(filepath.FromSlash(path.Clean(c.Dir))) {
		return Verdict{}, fault.New("invalid-command", "the folder %s of %s is outside the repository", text.Path(c.Dir), quoted(c.Script))
	}
	trust, err := g.trust(c)
	// Only a deny overrules trust, so without one the command need not be parsed.
	if trust != "" && !slices.ContainsFunc(g.Rules, func(r Rule) bool { return r.Decision == Deny }) {
		return Verdict{Decision: Allow, Reason: trust}, nil
	}
	verdict := g.Rules.Judge(c.Script)
	switch {
	case verdict.Decision == Deny:
		return verdict, nil
	case trust != "":
		return Verdict{Decision: Allow, Reason: trust}, nil
	case verdict.Decision == Ask:
	case len(c.Env) > 0:
		verdict = Verdict{Decision: Ask, Reason: setsVariable}
	case c.Instructions != "":
		verdict = Verdict{Decision: Ask, Reason: "it follows " + text.Line(c.Instructions)}
	}
	return verdict, err
}

// trust says why c needs no rule to allow it, or is "".
func (g *Gate) trust(c Command) (string, error) {
	if g.TrustAll {
		return "TENON_TRUST is set", nil
	}
	if trusted, err := g.Store.trusted.has(c); !trusted {
		return "", err
	}
	return "it is trusted in this clone", nil
}

// Admit returns the permit to run c. Where it may not run, the error is a blocking
// fault with [CodeDenied], [CodeHeld] or [CodeDeclined].
func (g *Gate) Admit(ctx context.Context, c Command) (*Permit, error) {
	// Judging under the lock lets one "Always" answer for the same command waiting behind it.
	g.asking.Lock()
	defer g.asking.Unlock()
	verdict, err := g.Judge(c)
	switch {
	case err != nil:
	case verdict.Decision == Deny:
		err = fault.New(CodeDenied, "%s", verdict.Reason).
			WithHint("change the command, or the rule").WithExit(fault.Blocked)
	case verdict.Decision == Ask && g.Asker == nil:
		err = g.hold(c, verdict)
	case verdict.Decision == Ask:
		err = g.ask(ctx, c, verdict)
	}
	if err != nil {
		return nil, err
	}
	c.Env = slices.Clone(c.Env)
	return &Permit{command: c, unset: g.Withheld}, nil
}

func (g *Gate) hold(c Command, verdict Verdict) error {
	held := fault.New(CodeHeld, "%s is held until a person trusts it", c.Quoted()).WithHint(TrustHint).WithExit(fault.Blocked)
	if verdict.Reason != noRule+c.Quoted() { // which would only repeat the command
		held.Message += ": " + verdict.Reason
	}
	if err := g.Store.held.put(c); err != nil {
		held.Message += fmt.Sprintf(" (it could not be added to the held list: %v)", err)
	}
	return held
}

func (g *Gate) ask(ctx context.Context, c Command, verdict Verdict) error {
	answer, err := g.Asker.Ask(ctx, c, verdict)
	switch {
	case errors.Is(err, ErrUnattended):
		return g.hold(c, verdict)
	case err != nil:
		return err
	case answer == Always:
		return g.Store.Trust(c)
	case answer == RunOnce:
		return g.Store.Release(c)
	default:
		return fault.New(CodeDeclined, "you chose not to run %s", quoted(c.Script)).
			WithHint(TrustHint).WithExit(fault.Blocked)
	}
}
