package chain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"git-tenon/engine/command"
	"git-tenon/engine/fault"
)

const (
	// MaxPassed is how many characters pass_output hands on.
	MaxPassed = 2000

	previousOutput = "TENON_PREVIOUS_OUTPUT"
	// maxKept bounds the output that a whole run keeps for its result.
	maxKept = 8 << 20
	// ahead is how many steps' shells start while an earlier step runs.
	ahead = 4
)

// Runner runs Chains. Only Gate is required.
type Runner struct {
	Gate *command.Gate
	// Root is the checkout that steps run in.
	Root string
	// Env holds our own NAME=value pairs for every step, such as TENON_CHANGE.
	Env []string
	// Agent is git config tenon.agent.
	Agent string
	// Live gets the output of inherit steps as it comes, and Deliver the stdout of
	// deliverables, whose stderr is no part of the product and goes to Live.
	Live, Deliver io.Writer
	// Observe is called before a step, with no Status, and again after it. The Chain's
	// own steps have depth 0. It is not called for steps that are not reached.
	Observe func(depth int, step StepResult)
}

// Run runs c from top to bottom. A step that fails is in the result; the error is for a
// run that was interrupted or could not go on, whose result is then Failed.
func (r Runner) Run(ctx context.Context, c *Chain) (Result, error) {
	active := run{Runner: r, room: maxKept}
	result, _ := active.chain(ctx, c, scope{mode: Inherit}, nil)
	if active.err != nil {
		result.Status = Failed
	}
	return result, active.err
}

type run struct {
	Runner
	room int
	err  error
}

// scope is what a step takes from the step that encloses it.
type scope struct {
	depth int
	mode  Output
}

func (s *Step) result(enclosing Output) StepResult {
	result := StepResult{
		Name: cmp.Or(s.Name, strings.TrimSpace(s.Ref)), Kind: s.Kind, Ref: s.Ref,
		Required: s.required(), PassOutput: s.PassOutput, Mode: s.mode(enclosing),
		private: s.Name == "" && s.Kind == KindCommand && Personal(s.source),
	}
	if s.skill != nil {
		result.File = s.skill.File
	}
	return result
}

// chain runs the steps, and returns the output of the last that ran.
func (r *run) chain(ctx context.Context, c *Chain, in scope, previous *string) (_ Result, output string) {
	steps := make([]StepResult, len(c.Steps))
	stopped := false
	standbys := make([]*command.Standby, len(c.Steps))
	for i := range c.Steps {
		step, result := &c.Steps[i], &steps[i]
		*result = step.result(in.mode)
		if stopped {
			result.Status = NotRun
			standbys[i].Dismiss()
			continue
		}
		for next := i + 1; next < min(i+1+ahead, len(c.Steps)); next++ {
			if step := &c.Steps[next]; standbys[next] == nil && step.Kind == KindCommand && !c.Steps[next-1].PassOutput {
				standbys[next] = r.Gate.Standby(ctx, step.command(r.Agent), r.options(step, step.mode(in.mode), nil))
			}
		}
		r.observe(in.depth, *result)
		begun := time.Now()
		if step.chain != nil {
			var inner Result
			inner, output = r.chain(ctx, step.chain, scope{in.depth + 1, result.Mode}, previous)
			result.Status, result.Steps = inner.Status, inner.Steps
		} else {
			output = r.leaf(ctx, step, result, previous, standbys[i])
		}
		result.DurationMS = time.Since(begun).Milliseconds()
		if r.err != nil {
			result.Status = Failed
		}
		r.observe(in.depth, *result)
		r.keep(result)
		if previous = nil; step.PassOutput {
			previous = new(summary(output))
		}
		stopped = r.err != nil || result.stops()
	}
	return conclude(c.Name, steps), output
}

func (r *run) observe(depth int, step StepResult) {
	if r.Observe != nil {
		r.Observe(depth, step)
	}
}

func (r *run) keep(result *StepResult) {
	if len(result.Output) > r.room {
		result.Output, result.Truncated = "", true
	}
	r.room -= len(result.Output)
}

// leaf runs a command or a skill, and returns its output.
func (r *run) leaf(ctx context.Context, step *Step, result *StepResult, previous *string, standby *command.Standby) string {
	defer standby.Dismiss()
	result.Status = Failed
	if r.lacksAgent(step, result) {
		return ""
	}
	cmd := step.command(r.Agent)
	permit, err := r.Gate.Admit(ctx, cmd)
	if err != nil {
		r.refused(cmd, result, err)
		return ""
	}
	opts := r.options(step, result.Mode, previous)
	opts.Standby = standby
	ran, err := permit.Run(ctx, opts)
	switch {
	case err != nil:
		r.err, result.Reason = err, err.Error()
	case ran.Passed():
		result.Status = Passed
	default:
		result.Reason = "it " + ran.Ending()
	}
	output := ran.Tail
	if result.Status != Passed {
		output += ran.ErrorTail
	}
	if result.Mode == Deliverable || result.Mode != Internal && result.Status != Passed {
		result.Output, result.Truncated = output, ran.Truncated
	}
	return output
}

func (r Runner) options(step *Step, mode Output, previous *string) command.Options {
	opts := command.Options{Root: r.Root, Env: r.Env, Unset: []string{previousOutput}, Timeout: time.Duration(step.TimeoutS) * time.Second}
	if previous != nil {
		opts.Env = append(slices.Clip(r.Env), previousOutput+"="+*previous)
	}
	if step.skill != nil {
		opts.Stdin = strings.NewReader(step.skill.prompt(previous))
	}
	switch mode {
	case Inherit:
		opts.Output = r.Live
	case Deliverable:
		opts.Output, opts.Errors = r.Deliver, cmp.Or(r.Live, io.Discard)
	}
	return opts
}

func (r Runner) lacksAgent(step *Step, result *StepResult) bool {
	if step.skill == nil || strings.TrimSpace(r.Agent) != "" {
		return false
	}
	result.Reason = "a skill needs an agent, and git config tenon.agent is not set; set it to a command that reads its prompt on stdin"
	result.Hint = "git config --global tenon.agent 'claude -p'"
	return true
}

func (r *run) refused(cmd command.Command, result *StepResult, err error) {
	result.Reason = err.Error()
	blocked, ok := errors.AsType[*fault.Error](err)
	if !ok || blocked.Exit != fault.Blocked {
		r.err = err
		return
	}
	result.Status, result.Hint = Skipped, blocked.Hint
	if blocked.Code == command.CodeHeld {
		result.Status = Held
	}
	if verdict := r.Gate.Rules.Judge(cmd.Script); verdict.Decision != command.Allow {
		result.Rule = verdict.Rule
	}
}

// summary is the end of output, where tools put their conclusion, as text that an
// environment variable can hold.
func summary(output string) string {
	runes := []rune(strings.TrimRight(strings.ReplaceAll(output, "\x00", ""), "\r\n"))
	return string(runes[max(0, len(runes)-MaxPassed):])
}
