//go:build unix

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-tenon/hooks/install"
)

func TestLifeCycle(t *testing.T) {
	f := newFixture(t)
	f.wantState(f.inspect(), install.Missing, install.Missing, install.Missing)
	f.install()
	installed := f.files(hookFiles)
	f.install()
	f.wantFiles(hookFiles, installed)

	f.wantCommit(ours)
	f.wantBlocked("FAIL=tenon", emptyCommit...)
	f.Git("switch", "--create", "side")
	f.wantCommit(ours)
	f.Git("switch", "main")
	f.wantLog(f.log("merge", "--no-ff", "--no-edit", "side"), "tenon hook pre-merge-commit")

	f.must(os.Chmod(f.Path(".git/hooks/pre-commit"), 0o644))
	f.must(os.Remove(f.Path(".git/hooks/pre-push")))
	f.wantState(f.inspect(), install.Broken, install.Running, install.Displaced)
	f.install()
	f.wantCommit(ours)

	f.wantState(f.uninstall(), install.Removed, install.Removed, install.Removed)
	f.wantCommit()
	if r := f.inspect(); r.Lapsed() || r.OK() {
		t.Fatalf("after uninstall: %+v", r)
	}
}

func TestWorktreeAndSubmodule(t *testing.T) {
	f := newFixture(t)
	f.Commit("first")
	linked := filepath.Join(f.Home, "linked")
	f.Git("worktree", "add", linked)
	f.Git("-c", "protocol.file.allow=always", "submodule", "add", f.Dir, "sub")
	for _, dir := range []string{"sub", linked} {
		f.Write(filepath.Join(dir, "deep", "file"), "")
		inner := &fixture{f.In(filepath.Join(dir, "deep")), t, f.binary}
		inner.wantCommit()
		inner.install()
		inner.wantCommit(ours)
	}
}

func TestExistingHooks(t *testing.T) {
	const user = "user"
	for name, arrange := range map[string]func(f *fixture){
		"plain": func(f *fixture) { f.script(".git/hooks/pre-commit", logging(user)) },
		"no interpreter line": func(f *fixture) {
			f.script(".git/hooks/pre-commit", strings.TrimPrefix(logging(user), "#!/bin/sh\n"))
		},
		"relative link to a tracked file": func(f *fixture) {
			f.script("tools/check", logging(user))
			f.must(os.Symlink("../../tools/check", f.Path(".git/hooks/pre-commit")))
		},
		"link to a sibling that dispatches on its name": func(f *fixture) {
			f.script(".git/hooks/pre-commit.d/one", logging(user))
			f.script(".git/hooks/dispatch", "#!/bin/sh\nexec \"$0.d/one\"\n")
			f.must(os.Symlink("dispatch", f.Path(".git/hooks/pre-commit")))
		},
		"sources a sibling, and climbs to the root": func(f *fixture) {
			f.script("tools/pre-commit", logging(user))
			f.Write(".git/hooks/.lib.sh", `"$(dirname "$0")/../../tools/$(basename "$0")"`)
			f.script(".git/hooks/pre-commit", "#!/bin/sh\n. \"$(dirname \"$0\")/.lib.sh\"\n")
		},
		"linked from pre-merge-commit": func(f *fixture) {
			f.script(".git/hooks/pre-commit", logging(user))
			f.must(os.Symlink("pre-commit", f.Path(".git/hooks/pre-merge-commit")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Write(".git/hooks/README", "")
			arrange(f)
			before := f.files(hookFiles)
			f.install()
			f.install()
			f.wantCommit(user, ours)
			f.wantBlocked("FAIL=user", emptyCommit...)
			f.wantBlocked("FAIL=tenon", emptyCommit...)
			f.uninstall()
			f.wantFiles(hookFiles, before)
		})
	}
}

func TestDisabledHookStaysDisabled(t *testing.T) {
	f := newFixture(t)
	f.Write(".git/hooks/pre-commit", logging("user"))
	before := f.files(hookFiles)
	f.install()
	f.wantCommit(ours)
	f.uninstall()
	f.wantFiles(hookFiles, before)
}

func TestSiblingsThatComeLater(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", "#!/bin/sh\necho kept >\"${0%/*}/stamp\"\nexec \"${0%/*}/later\"\n")
	f.install()
	f.script(".git/hooks/later", logging("later"))
	f.wantCommit("later", ours)
	f.uninstall()
	if got := f.Run("cat", ".git/hooks/stamp"); got != "kept" {
		t.Fatalf("the hook's own file holds %q", got)
	}
}

func TestHookThatOthersLinkToIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", logging("user"))
	f.must(os.Symlink("pre-commit", f.Path(".git/hooks/post-commit")))
	f.wantState(f.tryInstall(), install.Manual, install.Running, install.Running)
	f.wantCommit("user", "user")
}

func TestOverwrittenShimLosesNoHook(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", logging("first"))
	f.install()
	f.script(".git/hooks/pre-commit", logging("second"))
	if r := f.inspect(); !r.Lapsed() {
		t.Fatalf("not noticed: %+v", r)
	}
	const aside = ".git/hooks/pre-commit.before-tenon"
	if hook := f.install().Hooks[0]; !strings.Contains(hook.Detail, aside) || f.Run("cat", aside)+"\n" != logging("first") {
		t.Fatalf("the first hook is not accounted for: %+v", hook)
	}
	f.wantCommit("second", ours)
}

func TestPushInputGoesToBoth(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-push", logging("user"))
	f.install()
	f.Commit("first")
	input := f.remote("a", "b")
	push := []string{"push", "origin", "HEAD:a", "HEAD:b"}
	f.wantBlocked("FAIL=user", push...)
	f.wantBlocked("FAIL=tenon", push...)
	f.wantLog(f.log(push...), "user "+input, "tenon hook pre-push "+input)
}

func TestBareRepository(t *testing.T) {
	f := newFixture(t, "--bare")
	f.script("hooks/pre-receive", logging("user"))
	f.install()
	client := &fixture{f.In(f.Home), t, f.binary}
	client.Git("init", "--quiet", "--template=")
	client.Git(emptyCommit...)
	input := strings.Repeat("0", 40) + " " + client.Git("rev-parse", "HEAD") + " refs/heads/main"
	client.wantBlocked("FAIL=tenon", "push", f.Dir, "main")
	client.wantLog(client.log("push", f.Dir, "main"), "user "+input, "tenon hook pre-receive "+input)
}

func TestFindingTheBinary(t *testing.T) {
	f := newFixture(t)
	f.script(".git/hooks/pre-commit", logging("user"))
	onPath := f.binary
	f.binary = filepath.Join(f.Home, "it's \"$(a)\" `b` \\ @NAME@ 榫\n\x1b", "git-tenon")
	f.script(f.binary, logging("recorded"))
	f.install()
	f.Env = append(f.Env, "PATH=/usr/bin:/bin", "CDPATH=.")
	f.wantCommit("user", "recorded hook pre-commit")

	f.must(os.Remove(f.binary))
	f.wantState(f.inspect(), install.Broken)
	out := f.wantBlocked("FAIL=", emptyCommit...)
	_, removal, _ := strings.Cut(out, "To remove the hook: ")
	if !strings.Contains(out, "git tenon install") || strings.Contains(out, "\x1b") {
		t.Fatalf("the message is %q", out)
	}
	f.Env = append(f.Env, "PATH=/usr/bin:/bin:"+filepath.Dir(onPath))
	f.wantCommit("user", ours)

	f.Run("sh", "-c", removal)
	f.wantCommit("user")
}
