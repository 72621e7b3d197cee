package gitstate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// ErrNoGit means that there is no git program to run.
var ErrNoGit = errors.New("git is not on PATH")

// Error is a git command that failed.
type Error struct {
	Args   []string
	Status int
	Stderr string
}

func (e *Error) Error() string {
	args := e.Args
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	if e.Stderr == "" {
		return fmt.Sprintf("git %s exited with status %d", args[0], e.Status)
	}
	return fmt.Sprintf("git %s: %s", args[0], e.Stderr)
}

func exitedWith(err error, status int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status == status
}

func says(err error, words string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(e.Stderr, words)
}

// runner is the one entrance to git. Its methods return adjusted copies.
type runner struct {
	dir   string
	env   []string
	stdin []byte
	// porcelain marks a command that may run the user's hooks, editors or
	// credential helpers, which must see the environment as the user left it.
	porcelain bool
	// sheltered keeps a signal to our process group from reaching git.
	sheltered bool
	// strict makes a warning an error.
	strict bool
	// modest marks a command whose many threads would starve another that runs beside it.
	modest bool
}

func (g runner) with(env ...string) runner {
	g.env = slices.Concat(g.env, env)
	return g
}

func (g runner) input(data []byte) runner {
	g.stdin = data
	return g
}

func (g runner) asUser() runner {
	g.porcelain = true
	return g
}

var gitPath = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

func (g runner) command(args []string, stderr io.Writer) (*exec.Cmd, error) {
	path, err := gitPath()
	if err != nil {
		return nil, ErrNoGit
	}
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = g.dir, g.env, stderr
	if !g.porcelain {
		// Replacement objects would let one clone see another history than the rest.
		cmd.Env = slices.Concat(g.env, []string{
			"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_LITERAL_PATHSPECS=1",
			"GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
		})
	}
	if g.sheltered {
		shelter(cmd)
	}
	if g.stdin != nil {
		cmd.Stdin = bytes.NewReader(g.stdin)
	}
	return cmd, nil
}

// run returns what git printed, also when it failed.
func (g runner) run(args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd, err := g.command(args, &stderr)
	if err != nil {
		return nil, err
	}
	cmd.Stdout = &stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	} else if g.modest {
		giveWay(cmd)
	}
	err = cmd.Wait()
	if err == nil && g.strict && stderr.Len() > 0 {
		err = &Error{Args: args, Stderr: strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), failure(err, args, &stderr)
}

// line is run for a command that prints one line.
func (g runner) line(args ...string) (string, error) {
	out, err := g.run(args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func failure(err error, args []string, stderr *bytes.Buffer) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &Error{Args: args, Status: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return err
}

func lines(out []byte) []string { return records(out, "\n") }

func records(out []byte, terminator string) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), terminator), terminator)
}
