package workflow

import (
	"slices"
	"strings"
	"unicode"

	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// Limits, which keep the cost of a Plan in proportion to its file.
const (
	maxSteps   = 500
	maxWorkers = 100
	maxName    = 200
)

// findings is where a checker's results go. Values are pointers into the Plan.
type findings interface {
	Errorf(value any, format string, args ...any)
	// Has reports whether the value was given at all.
	Has(value any) bool
}

// checker holds the rules of a sound Plan, for one compiled here and one fetched.
type checker struct{ findings }

func actions() []string {
	return []string{
		string(FreezeBuildSHA), string(ResetPreVerifyReview),
		string(MarkVerificationPassed), string(MarkVerificationFailed), string(ArchiveRun),
	}
}

func (c checker) plan(p *Plan) {
	c.name(&p.Workflow, "Workflow name")
	if p.Track != "" {
		c.name(&p.Track, "Track id")
	}
	if p.Journal != "" && p.Journal != p.Workflow {
		c.name(&p.Journal, "Journal name")
	}
	if p.Automation.EnqueueAfterSpec && !p.Automation.Eligible {
		c.Errorf(&p.Automation, "only an eligible Track can be queued; write eligible: true, or remove enqueue_after_spec")
	}
	switch {
	case len(p.Steps) == 0:
		c.Errorf(&p.Steps, "there is no step, so a Change has no way to start or end; add one")
		return
	case len(p.Steps) > maxSteps:
		c.Errorf(&p.Steps, "%d steps are over the limit of %d steps a Track; split the Track", len(p.Steps), maxSteps)
		return
	}
	ids := make([]string, len(p.Steps))
	unique := c.unique("step id")
	for i := range p.Steps {
		ids[i] = p.Steps[i].ID
		c.name(&p.Steps[i].ID, "step id")
		unique(&p.Steps[i].ID)
	}
	connected := true
	for i := range p.Steps {
		connected = c.edges(p, &p.Steps[i], ids) && connected
		c.workers(&p.Steps[i])
		c.tests(&p.Steps[i])
	}
	// An edge that leads nowhere would make its intended target a second problem.
	if connected {
		c.reachable(p)
	}
}

// edges checks a step's ways out, and reports whether each leads to a step.
func (c checker) edges(p *Plan, step *Step, ids []string) bool {
	connected := true
	unique := c.unique("event")
	for i := range step.Transitions {
		edge := &step.Transitions[i]
		c.name(&edge.Event, "event")
		unique(&edge.Event)
		if edge.Event == EventFinish {
			c.Errorf(&edge.Event, "the event %q is built in and leaves a final step; remove this edge, or rename it", EventFinish)
		}
		connected = c.oneOf(&edge.To, "step", ids) && connected
		for j := range edge.Actions {
			if action := string(edge.Actions[j]); !slices.Contains(actions(), action) {
				c.Errorf(&edge.Actions[j], "unknown action %s; %s", yamlfile.Quote(action), choices{action, actions()})
			}
		}
	}
	if connected && step.MaxRounds != 0 && !p.hasRounds(step) {
		c.Errorf(&step.MaxRounds, "max_rounds counts only on a step with gate: review and a return edge; add those, or remove it")
	}
	return connected
}

func (p *Plan) hasRounds(step *Step) bool {
	return step.Gate == GateReview && slices.ContainsFunc(step.Transitions, func(t Transition) bool { return p.IsReturn(step, t) })
}

// reachable also proves that there is a way to end: forward edges lead to later
// steps only, so following them always arrives at a final one.
func (c checker) reachable(p *Plan) {
	reached := map[string]bool{}
	var visit func(step *Step)
	visit = func(step *Step) {
		reached[step.ID] = true
		for _, edge := range step.Transitions {
			if !reached[edge.To] {
				visit(p.Step(edge.To))
			}
		}
	}
	visit(&p.Steps[0])
	for i := range p.Steps {
		if id := &p.Steps[i].ID; !reached[*id] {
			c.Errorf(id, "step %s is unreachable from the first step; add a transition to it, or remove it", yamlfile.Quote(*id))
		}
	}
}

// name checks a word that users type, and that is safe in a path or a command line.
func (c checker) name(value *string, what string) {
	if !isName(*value) {
		c.Errorf(value, "%s is no valid %s; use up to %d letters, digits, -, _ and ., and start with a letter or digit", yamlfile.Quote(*value), what, maxName)
	}
}

func isName(s string) bool {
	return s != "" && len(s) <= maxName && s[0] != '-' && s[0] != '.' && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", r)
	})
}

// unique returns a check that refuses a value which it has seen before.
func (c checker) unique(what string) func(*string) {
	seen := map[string]bool{}
	return func(value *string) {
		if seen[*value] {
			c.Errorf(value, "duplicate %s %s; rename or remove one of them", what, yamlfile.Quote(*value))
		}
		seen[*value] = true
	}
}

func (c checker) oneOf(value *string, what string, known []string) bool {
	ok := slices.Contains(known, *value)
	if !ok {
		c.Errorf(value, "unknown %s %s; %s", what, yamlfile.Quote(*value), choices{*value, known})
	}
	return ok
}

// choices puts off the search for a near miss until its message is really shown.
type choices struct {
	word  string
	known []string
}

func (c choices) String() string {
	if len(c.known) == 0 {
		return "there is none to choose from, so add it or remove this"
	}
	return text.Choices(c.word, c.known)
}
