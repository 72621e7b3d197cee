//go:build unix

package install_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
	"git-tenon/hooks/install"
)

// fixture is a repository in which a script stands in for the binary. That
// script and the user's hooks each add a line to one log.
type fixture struct {
	*testenv.Repository
	t      *testing.T
	binary string
}

// logging returns a script that logs its label, arguments and stdin, and fails
// when $FAIL is its label.
func logging(label string) string {
	return fmt.Sprintf("#!/bin/sh\necho %s \"$@\" $(cat) >>\"$HOME/log\"\n[ \"$FAIL\" != %[1]s ]\n", label)
}

func newFixture(t *testing.T, initArgs ...string) *fixture {
	t.Helper()
	t.Parallel()
	r := testenv.Repo(t, append(initArgs, "--template=")...)
	f := &fixture{r, t, filepath.Join(r.Home, "bin", "git-tenon")}
	f.script(f.binary, logging("tenon"))
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) script(name, content string) {
	f.t.Helper()
	f.Write(name, content)
	f.must(os.Chmod(f.Path(name), 0o750))
}

// binaryOnPath is needed where the user's own line calls `git tenon`.
func (f *fixture) binaryOnPath() {
	f.Env = append(f.Env, "PATH="+filepath.Dir(f.binary)+":"+os.Getenv("PATH"))
}

func (f *fixture) site() install.Site {
	f.t.Helper()
	site := install.Site{
		HooksDir:  f.Git("rev-parse", "--path-format=absolute", "--git-path", "hooks"),
		CommonDir: f.Git("rev-parse", "--path-format=absolute", "--git-common-dir"),
		Bare:      f.Git("rev-parse", "--is-bare-repository") == "true",
		Binary:    f.binary,
	}
	if !site.Bare {
		site.WorkTree = f.Git("rev-parse", "--show-toplevel")
	}
	if out, err := f.Try("git", "config", "--show-scope", "core.hooksPath"); err == nil {
		site.HooksPathScope, site.HooksPath, _ = strings.Cut(strings.TrimSpace(out), "\t")
	}
	return site
}

func (f *fixture) report(r install.Report, err error) install.Report {
	f.t.Helper()
	f.must(err)
	return r
}

func (f *fixture) tryInstall() install.Report {
	f.t.Helper()
	return f.report(install.Install(f.site(), install.Options{}))
}

func (f *fixture) install() install.Report {
	f.t.Helper()
	r := f.tryInstall()
	if !r.OK() || !f.inspect().OK() {
		f.t.Fatalf("install reported %+v, then inspection %+v", r, f.inspect())
	}
	return r
}

func (f *fixture) inspect() install.Report   { return f.report(install.Inspect(f.site())) }
func (f *fixture) uninstall() install.Report { return f.report(install.Uninstall(f.site())) }

func (f *fixture) wantState(r install.Report, states ...install.State) {
	f.t.Helper()
	for i, want := range states {
		if r.Hooks[i].State != want {
			f.t.Fatalf("got %+v, want it %s", r.Hooks[i], want)
		}
	}
}

// log runs git and returns the lines that the hooks logged meanwhile.
func (f *fixture) log(args ...string) []string {
	f.t.Helper()
	path := filepath.Join(f.Home, "log")
	f.Write(path, "")
	f.Git(args...)
	data, err := os.ReadFile(path)
	f.must(err)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (f *fixture) wantLog(got []string, want ...string) {
	f.t.Helper()
	if !slices.Equal(got, want) {
		f.t.Fatalf("hooks ran as\n%q, want\n%q", got, want)
	}
}

const ours = "tenon hook pre-commit"

// wantCommit makes a commit and expects exactly these hooks to run.
func (f *fixture) wantCommit(want ...string) {
	f.t.Helper()
	old, _ := os.ReadFile(f.Path("file"))
	f.Write("file", string(old)+"more\n")
	f.Git("add", "--all")
	f.wantLog(f.log("commit", "--message", "work"), want...)
}

// wantBlocked expects git to fail with one more variable set, and returns its output.
func (f *fixture) wantBlocked(variable string, args ...string) string {
	f.t.Helper()
	view := f.In(".")
	view.Env = append(view.Env, variable)
	out, err := view.Try("git", args...)
	if err == nil {
		f.t.Fatalf("git %q passed with %s:\n%s", args, variable, out)
	}
	return out
}

var emptyCommit = []string{"commit", "--allow-empty", "--message", "work"}

// remote adds origin and returns the words that git gives pre-push for new branches at HEAD.
func (f *fixture) remote(branches ...string) string {
	f.t.Helper()
	url := filepath.Join(f.Home, "origin.git")
	f.Git("init", "--quiet", "--bare", url)
	f.Git("remote", "add", "origin", url)
	words := "origin " + url
	for _, branch := range branches {
		words += fmt.Sprintf(" HEAD %s refs/heads/%s %040d", f.Git("rev-parse", "HEAD"), branch, 0)
	}
	return words
}

// files describes everything under the matches of a pattern: names, modes, bytes and links.
func (f *fixture) files(pattern string) string {
	f.t.Helper()
	roots, err := filepath.Glob(f.Path(pattern))
	f.must(err)
	var out strings.Builder
	for _, root := range roots {
		f.must(filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			f.must(err)
			content, notLink := os.Readlink(path)
			if notLink != nil {
				data, _ := os.ReadFile(path)
				content = string(data)
			}
			fmt.Fprintf(&out, "%s %s %q\n", path, info.Mode(), content)
			return nil
		}))
	}
	return out.String()
}

const hookFiles = ".git/*hooks*"

func (f *fixture) wantFiles(pattern, want string) {
	f.t.Helper()
	if got := f.files(pattern); got != want {
		f.t.Fatalf("files are\n%s\nwant\n%s", got, want)
	}
}
