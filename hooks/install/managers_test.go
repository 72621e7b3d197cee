//go:build unix

package install_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"git-tenon/engine/testenv"
	"git-tenon/hooks/install"
)

const frameworkConfig = `repos:
- repo: local
  hooks:
  - {id: %s, name: check, entry: '%s', language: system, always_run: true, pass_filenames: false}
`

// withManager prepares a repository where the real manager runs one check, and
// where the user had a hook before any tool came.
func withManager(t *testing.T, manager string) *fixture {
	t.Helper()
	testenv.Need(t, manager)
	f := newFixture(t)
	check := filepath.Join(f.Home, "check")
	f.script(check, "#!/bin/sh\necho check >>\"$HOME/log\"\n")
	f.Write(".pre-commit-config.yaml", fmt.Sprintf(frameworkConfig, "check", check))
	f.Write("lefthook.yml", "pre-commit:\n  commands:\n    check: {run: '"+check+"'}\n")
	f.Commit("configure")
	f.script(".git/hooks/pre-commit", logging("user"))
	return f
}

func TestBesideFrameworks(t *testing.T) {
	for _, manager := range []string{"pre-commit", "prek"} {
		for _, order := range []string{"ours theirs ours theirs", "theirs ours theirs ours"} {
			t.Run(manager+"/"+order, func(t *testing.T) {
				f := withManager(t, manager)
				for i, who := range strings.Fields(order) {
					if who == "ours" {
						f.install()
					} else {
						f.Run(manager, "install", "--hook-type=pre-commit", "--hook-type=pre-push")
					}
					if i > 0 {
						f.wantState(f.inspect(), install.Running, install.Running, install.Running)
						f.wantCommit("user", ours, "check")
					}
				}
				f.wantBlocked("FAIL=tenon", emptyCommit...)
				input := f.remote("a", "b")
				f.wantLog(f.log("push", "origin", "HEAD:a", "HEAD:b"), "tenon hook pre-push "+input, "check")

				f.Run(manager, "install", "--overwrite")
				f.wantState(f.inspect(), install.Displaced)
				f.install()
				f.uninstall()
				f.wantCommit("user", "check")
				f.Run(manager, "uninstall")
				f.wantCommit("user")
			})
		}
	}
}

func TestFrameworkAlreadyRunsOurID(t *testing.T) {
	f := withManager(t, "prek")
	f.binaryOnPath()
	f.install()
	f.Write(".pre-commit-config.yaml", fmt.Sprintf(frameworkConfig, "tenon-pre-commit-system", "git-tenon hook pre-commit"))
	f.Run("prek", "install")
	f.install()
	f.wantCommit("user", ours)

	f.uninstall()
	f.Write(".pre-commit-config.yaml", fmt.Sprintf(frameworkConfig, "tenon-pre-push", "git-tenon hook pre-push"))
	f.Run("prek", "install", "--hook-type=pre-push")
	f.wantState(f.inspect(), install.Missing, install.Missing, install.Partial)
	f.wantState(f.install(), install.Running, install.Running, install.Running)
}

func TestPrekPrefersItsTOML(t *testing.T) {
	const config = "[[repos]]\nrepo = 'local'\nhooks = [{id = '%s', name = 'check', entry = '%s', language = 'system', always_run = true, pass_filenames = false}]\n"
	f := withManager(t, "prek")
	f.binaryOnPath()
	f.Write("prek.toml", fmt.Sprintf(config, "tenon-pre-commit-system", "git-tenon hook pre-commit"))
	f.Run("prek", "install")
	f.wantState(f.inspect(), install.Running)
	f.wantCommit("user", ours)

	f.Write(".pre-commit-config.yaml", fmt.Sprintf(frameworkConfig, "tenon-pre-commit-system", "git-tenon hook pre-commit"))
	f.Write("prek.toml", fmt.Sprintf(config, "other", "true"))
	f.wantState(f.inspect(), install.Missing)
	f.wantCommit("user")
}

// lefthook itself stops running the user's hook: it must survive in pre-commit.old.
func TestBesideLefthook(t *testing.T) {
	for _, first := range []string{"ours", "theirs"} {
		t.Run(first, func(t *testing.T) {
			f := withManager(t, "lefthook")
			if first == "ours" {
				f.install()
			}
			for range 2 {
				f.Run("lefthook", "install", "--force")
				if f.inspect().OK() {
					t.Fatal("lefthook's hook passes for ours")
				}
				f.install()
				f.wantCommit("check", ours)
			}

			// lefthook rewrites the hook while our shim is running it.
			f.Run("sh", "-c", "echo 'colors: false' >>lefthook.yml; touch -t 209901010000 lefthook.yml")
			f.wantCommit("check", ours)
			f.wantState(f.inspect(), install.Displaced)
			f.install()

			f.uninstall()
			f.wantCommit("check")
			f.Run("lefthook", "uninstall")
			f.wantCommit("user")
		})
	}
}

func TestWiredThroughLefthook(t *testing.T) {
	f := withManager(t, "lefthook")
	f.binaryOnPath()
	f.Write("lefthook.yml", `pre-commit: {commands: {a: {run: "true"}}}
pre-push: {commands: {a: {run: git tenon hook pre-push}}}
`)
	f.install()
	f.Run("lefthook", "install")
	r := f.inspect()
	f.wantState(r, install.Displaced, install.Running, install.Displaced)

	config := ""
	for _, hook := range []install.Hook{r.Hooks[0], r.Hooks[2]} {
		_, job, _ := strings.Cut(hook.Detail, "lefthook.yml: ")
		config += hook.Name + ":\n  commands:\n    " + job + "\n"
	}
	f.Write("lefthook.yml", config)
	f.install()
	f.wantCommit(ours)
	input := f.remote("a")
	f.wantLog(f.log("push", "origin", "HEAD:a"), "tenon hook pre-push "+input)
	f.Git("rm", "file")
	f.wantLog(f.log("commit", "--message", "only a deletion"), ours)
	f.wantLog(f.log(emptyCommit...), ours)
	f.Git("push", "--no-verify", "--set-upstream", "origin", "main")
	if got := f.log("push", "origin", "HEAD~2:refs/heads/other"); len(got) != 1 {
		t.Fatalf("pushing another commit ran %q", got)
	}
}
