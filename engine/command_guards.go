package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"git-tenon/engine/chain"
	"git-tenon/engine/change"
	"git-tenon/engine/command"
	"git-tenon/engine/guard"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// guardRuns holds the verdicts of a subject's command and chain guards.
type guardRuns struct {
	// again sets remembered passes aside, so that every command runs.
	again bool
	// logAs, unless empty, is the trigger under which the Change's log gets each Chain that runs.
	logAs guard.Moment
	jobs  map[jobID]*job
	// content, once set, is the staged tree.
	content *gitstate.Content
}

// jobID is what makes two guards the same piece of work.
type jobID struct {
	kind, what string
	timeoutS   int
}

// job is a guard's command or Chain, on the subject's content.
type job struct {
	jobID
	label string
	// A job has a command, and once admitted its permit, or else a Chain.
	command command.Command
	permit  *command.Permit
	chain   *chain.Chain
	agent   string
	// key is what a pass is remembered by.
	key string
	// A job that has neither passed nor a blocker is yet to run.
	passed  bool
	blocker *Blocker
	// steps are a Chain's results, and status its own if it ran just now.
	steps  []change.RunStep
	status chain.Status
}

func (j *job) pending() bool { return !j.passed && j.blocker == nil }

func (e *Engine) passes() command.Passes {
	return command.Passes(filepath.Join(e.repo.LocalDir(), "passed"))
}

// job returns the work that a guard asks for, or nil if it asks for none.
func (s *subject) job(spec guard.Spec) (*job, error) {
	if spec.Type != guard.Command && spec.Type != guard.Chain {
		return nil, nil
	}
	if len(spec.Paths) > 0 {
		if touched, err := s.Touched(); err != nil || !slices.ContainsFunc(touched, spec.Listed(s.Name).Match) {
			return nil, err
		}
	}
	id := jobID{spec.Type, spec.Run + spec.Ref, spec.TimeoutS}
	if j := s.runs.jobs[id]; j != nil {
		return j, nil
	}
	j := &job{jobID: id}
	if err := s.identify(j); err != nil {
		return nil, err
	}
	if s.runs.jobs == nil {
		s.runs.jobs = map[jobID]*job{}
	}
	s.runs.jobs[id] = j
	return j, nil
}

// identify finds what the job would run, and whether that has passed before.
func (s *subject) identify(j *job) error {
	files, err := s.wholeContent()
	if err != nil {
		return err
	}
	content, err := files.ID()
	if err != nil {
		return err
	}
	j.command = guardCommand(s.Plan, s.Step, j.what)
	j.label = j.command.Quoted()
	digest, commands := j.command.ID(), []command.Command{j.command}
	if j.kind == guard.Chain {
		j.label = "the Chain " + j.what
		if j.agent, err = s.e.agentCommand(); err != nil {
			return err
		}
		if j.chain, err = chainLibrary(files).Load(j.what); err != nil {
			j.blocker = guard.Block("", "%s cannot run, as it is in the judged content:\n%v", j.label, err).
				WithHint("see git tenon chain validate %s, and git add its files", text.Shell(j.what))
			return nil
		}
		digest, commands = j.chain.Digest(j.agent), j.chain.Commands(j.agent)
	}
	// The next step need not repeat a command, unless that asks which step it is in.
	step := ""
	if slices.ContainsFunc(commands, func(c command.Command) bool { return c.Mentions("TENON_STEP", files) }) {
		step = s.Step
	}
	j.key = command.Key(string(content), j.kind, digest, fmt.Sprint(j.timeoutS), s.Name, step)
	if !s.runs.again {
		j.passed, err = s.e.passes().Recall(j.key, &j.steps)
	}
	return err
}

func guardCommand(plan *workflow.Plan, step, script string) command.Command {
	return command.Command{Script: script, Source: fmt.Sprintf("step %s of the Workflow %s", step, plan.Workflow)}
}

// runCommands starts those of the guards that run something.
func (s *subject) runCommands(specs []guard.Spec) error {
	if s.passive {
		return nil
	}
	var pending []*job
	for _, spec := range specs {
		j, err := s.job(spec)
		if err != nil {
			return err
		}
		if j != nil && j.pending() && !slices.Contains(pending, j) {
			pending = append(pending, j)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	return s.runJobs(pending)
}

func (s *subject) Outcome(spec guard.Spec) (*Blocker, error) {
	switch j, err := s.job(spec); {
	case err != nil || j == nil || j.passed:
		return nil, err
	case j.blocker != nil:
		return new(*j.blocker), nil
	default:
		return guard.Block("", "%s has not passed on this content yet", j.label).WithCommand(s.checkFor(spec)), nil
	}
}

// checkFor words the check that would run a guard.
func (s *subject) checkFor(spec guard.Spec) string {
	same := func(other guard.Spec) bool { return other.Run == spec.Run && other.Ref == spec.Ref }
	has := func(edge workflow.Transition) bool { return slices.ContainsFunc(edge.Guards, same) }
	step := s.CurrentStep()
	at := slices.IndexFunc(step.Transitions, has)
	if at < 0 || slices.ContainsFunc(step.Guards, same) || slices.ContainsFunc(s.Plan.Forward(step), has) {
		return s.Command("check")
	}
	return s.Command("check") + " --event " + text.Shell(step.Transitions[at].Event)
}

// passedGuards lists the command and chain guards that passed on the way out by edge.
func (s *subject) passedGuards(edge workflow.Transition) ([]change.PassedGuard, error) {
	var claims []change.PassedGuard
	for _, spec := range slices.Concat(s.CurrentStep().Guards, edge.Guards) {
		j, err := s.job(spec)
		if err != nil {
			return nil, err
		} else if j == nil || !j.passed {
			continue
		}
		content, err := s.contentID()
		if err != nil {
			return nil, err
		}
		claims = append(claims, change.PassedGuard{Type: j.kind, What: j.what, Content: string(content), Steps: j.steps})
	}
	return claims, nil
}
