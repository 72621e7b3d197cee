package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/yamlfile"
)

// call is one run of a command.
type call struct {
	ctx     context.Context
	command command
	// change is the Change that was named, or "" for the current branch's, and
	// args the other arguments.
	change string
	args   []string
	json   bool

	stdin io.Reader
	// out takes results, and msg messages and progress.
	out, msg *printer
	engine   *engine.Engine
}

func newCall(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *call {
	return &call{ctx: ctx, stdin: stdin, out: newPrinter(stdout, true), msg: newPrinter(stderr, false)}
}

// arg returns an optional argument, or "".
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

// open opens the repository around the current folder, until the call ends.
func (c *call) open() (_ *engine.Engine, err error) {
	if c.engine == nil {
		c.engine, err = engine.Open(c.ctx, ".", c.engineOptions())
	}
	return c.engine, err
}

func (c *call) close() {
	if c.engine != nil {
		c.engine.Close()
	}
}

// reporting makes the action of a command that asks the engine one thing and
// prints the answer.
func reporting[T any](ask func(*call, *engine.Engine) (T, error), show func(*call, T)) action {
	return func(c *call) error {
		e, err := c.open()
		if err != nil {
			return err
		}
		answer, err := ask(c, e)
		if err != nil {
			return err
		}
		return report(c, answer, show)
	}
}

// outcome is an answer that decides the exit status as well.
type outcome interface{ Exit() fault.Exit }

// exitStatus ends a command that has already said all it has to say.
type exitStatus fault.Exit

func (exitStatus) Error() string { return "the command has reported its failure" }

// report prints an answer as JSON or through show.
func report[T any](c *call, answer T, show func(*call, T)) error {
	if c.json {
		if err := writeJSON(c.out, answer); err != nil {
			return err
		}
	} else {
		show(c, answer)
	}
	if o, ok := any(answer).(outcome); ok && o.Exit() != 0 {
		return exitStatus(o.Exit())
	}
	return nil
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// failure is the JSON of a command that failed.
type failure struct {
	Error *fault.Error `json:"error"`
	*engine.Verdict
	Problems []yamlfile.Problem `json:"problems,omitempty"`
}

// finish reports err, if there is one, and returns the exit status.
func (c *call) finish(err error) int {
	status := 0
	if reported, ok := errors.AsType[exitStatus](err); ok {
		status = int(reported)
	} else if err != nil {
		status = c.fail(err)
	}
	if err := c.out.flush(); err != nil {
		c.msg.line("git tenon: cannot write the result: %s", err)
		return max(status, int(fault.Failed))
	}
	return status
}

func (c *call) fail(err error) int {
	report := failure{Error: engine.Explain(err)}
	blocked, isBlocked := errors.AsType[*engine.BlockedError](err)
	if isBlocked {
		report.Verdict = &blocked.Verdict
	}
	if invalid, ok := errors.AsType[*yamlfile.Error](err); ok {
		report.Problems = invalid.Problems
	}
	switch {
	case c.json:
		_ = writeJSON(c.out, report) // flushing reports a broken stdout
	case isBlocked:
		c.msg.blocked(blocked)
	default:
		_ = c.out.flush() // keeps the order on a terminal; finish reports a failure
		c.msg.fault(report.Error)
	}
	return int(report.Error.Exit)
}
