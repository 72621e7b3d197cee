// Package install puts git tenon's hooks where git runs them, takes them away
// again, and says whether they run. It works on files alone: the caller asks git
// where they are. It may import engine's leaf packages, and never gitstate.
package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/disk"
)

// Site is what git says about a repository's hooks. All paths but HooksPath are
// absolute.
type Site struct {
	HooksDir       string // where git looks: `git rev-parse --git-path hooks`
	CommonDir      string
	WorkTree       string // empty in a bare repository
	HooksPath      string // core.hooksPath as configured, or empty
	HooksPathScope string // as `git config --show-scope` names it
	Bare           bool
	Binary         string // the program that the hooks will run
}

// Options are the user's choices for [Install].
type Options struct {
	// Shared allows writing into a hooks folder outside the git directory, which
	// may be tracked or serve other repositories.
	Shared bool
}

// State says whether one hook runs.
type State string

// The states of a [Hook]. Only the first two count for [Report.OK].
const (
	Running   State = "running"
	Partial   State = "partial"   // runs, but is shown only the first ref of a push
	Missing   State = "missing"   // never installed
	Displaced State = "displaced" // installed, then replaced or bypassed
	Broken    State = "broken"    // in place, but not executable or without its binary
	Manual    State = "manual"    // the user has to add a line
	Removed   State = "removed"   // taken away by this Uninstall
)

// Hook is the finding for one git hook. Detail and Hint are safe to print.
type Hook struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Hint   string `json:"hint"`
}

// OK reports whether git will run git tenon for this hook.
func (h Hook) OK() bool { return h.State == Running || h.State == Partial }

// Report lists the hooks that a repository needs.
type Report struct {
	// Installed is true from Install until Uninstall, whatever became of the hooks.
	Installed bool   `json:"installed"`
	Hooks     []Hook `json:"hooks"`
}

// OK reports whether every hook runs.
func (r Report) OK() bool {
	return !slices.ContainsFunc(r.Hooks, func(h Hook) bool { return !h.OK() })
}

// Lapsed reports whether the user asked for the hooks and one of them does not run.
func (r Report) Lapsed() bool { return r.Installed && !r.OK() }

func (s Site) names() []string {
	if s.Bare {
		return []string{"pre-receive"}
	}
	return []string{"pre-commit", "pre-merge-commit", "pre-push"}
}

// resolved follows links in the site's folders, since .git/hooks is often a
// link to a tracked folder.
func (s Site) resolved() Site {
	s.HooksDir, s.CommonDir = realPath(s.HooksDir), realPath(s.CommonDir)
	return s
}

// realPath follows the links in as much of path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// private reports whether dir belongs to this clone alone.
func (s Site) private(dir string) bool {
	rel, err := filepath.Rel(s.CommonDir, dir)
	return err == nil && filepath.IsLocal(rel)
}

// The record is a file that outlives the hooks, so that their loss is noticed.
// It lists the shared folders that this clone wrote into, each ended by NUL.
func (s Site) recordPath() string { return filepath.Join(s.CommonDir, "tenon-hooks") }

func (s Site) readRecord() (shared []string, installed bool, err error) {
	data, err := os.ReadFile(s.recordPath())
	if disk.Absent(err) {
		return nil, false, nil
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 }), err == nil, err
}

func (s Site) writeRecord(opts Options) error {
	shared, installed, err := s.readRecord()
	if err != nil {
		return err
	}
	if opts.Shared && !s.private(s.HooksDir) && !slices.Contains(shared, s.HooksDir) {
		shared = append(shared, s.HooksDir)
	} else if installed {
		return nil
	}
	return os.WriteFile(s.recordPath(), []byte(strings.Join(append(shared, ""), "\x00")), 0o666)
}
