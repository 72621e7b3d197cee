//go:build unix

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-tenon/hooks/install"
)

func TestSharedFolders(t *testing.T) {
	for name, arrange := range map[string]func(f *fixture) (folder string){
		"tracked": func(f *fixture) string {
			f.Git("config", "core.hooksPath", ".githooks")
			return ".githooks"
		},
		"global": func(f *fixture) string {
			f.Git("config", "--global", "core.hooksPath", "~/hooks")
			return filepath.Join(f.Home, "hooks")
		},
		"linked": func(f *fixture) string {
			f.must(os.Symlink("../.githooks", f.Path(".git/hooks")))
			return ".githooks"
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			folder := arrange(f)
			f.script(folder+"/pre-commit", logging("user"))
			before, config := f.files(folder+"*"), f.Git("config", "--list")

			f.wantState(f.tryInstall(), install.Manual, install.Manual, install.Manual)
			f.wantFiles(folder+"*", before)

			f.wantState(f.report(install.Install(f.site(), install.Options{Shared: true})), install.Running)
			f.wantCommit("user", ours)
			f.uninstall()
			f.wantFiles(folder+"*", before)
			if got := f.Git("config", "--list"); got != config {
				t.Fatalf("the configuration changed to\n%s", got)
			}
		})
	}
}

func TestPastedHintsWork(t *testing.T) {
	f := newFixture(t)
	f.Git("config", "core.hooksPath", "team hooks")
	f.binaryOnPath()
	for _, hook := range f.tryInstall().Hooks {
		f.Run("sh", "-c", hook.Hint)
	}
	f.install()
	f.wantCommit(ours)
	f.wantState(f.uninstall(), install.Running)
}

func TestLineThatWillNotRun(t *testing.T) {
	f := newFixture(t)
	f.Git("config", "core.hooksPath", ".githooks")
	const line = "git tenon hook pre-commit"
	for body, want := range map[string]install.State{
		line:                             install.Running,
		"exec 1>&2\n" + line:             install.Running,
		"if a; then\n exit\nfi\n" + line: install.Running,
		"# " + line:                      install.Manual,
		"echo '" + line + "'":            install.Manual,
		"exit 0\n" + line:                install.Manual,
		"exec make\n" + line:             install.Manual,
		"git tenon hook pre-push":        install.Manual,
	} {
		f.script(".githooks/pre-commit", "#!/bin/sh\n"+body+"\n")
		if got := f.inspect().Hooks[0].State; got != want {
			t.Errorf("%q is %s, want %s", body, got, want)
		}
	}
	f.Write(".githooks/pre-push", "git tenon hook pre-push\n")
	if hook := f.inspect().Hooks[2]; hook.OK() || !strings.Contains(hook.Hint, "chmod") {
		t.Errorf("a script that is not executable gives %+v", hook)
	}
}

func TestHooksSwitchedOff(t *testing.T) {
	f := newFixture(t)
	f.Git("config", "core.hooksPath", os.DevNull)
	f.wantState(f.tryInstall(), install.Manual, install.Manual, install.Manual)
	f.wantState(f.report(install.Install(f.site(), install.Options{Shared: true})), install.Manual)
	f.uninstall()
}

func TestHuskyInstalledAfterwards(t *testing.T) {
	f := newFixture(t)
	f.install()
	// The layout of husky 9: generated stubs in .husky/_ run the scripts above them.
	f.Write(".husky/_/h", `exec sh -e "${0%/*}/../${0##*/}" "$@"`)
	f.script(".husky/_/pre-commit", "#!/bin/sh\n. \"$(dirname \"$0\")/h\"")
	f.Git("config", "core.hooksPath", ".husky/_")

	r := f.inspect()
	if !r.Lapsed() || !strings.Contains(r.Hooks[0].Hint, ".husky/pre-commit") {
		t.Fatalf("got %+v", r)
	}
	_, line, _ := strings.Cut(r.Hooks[0].Hint, "exec: ")
	f.Write(".husky/pre-commit", line)
	f.wantState(f.inspect(), install.Running, install.Manual)
	f.binaryOnPath()
	f.wantCommit(ours)

	f.uninstall()
	f.wantFiles(".git/hooks/*", "")
}
