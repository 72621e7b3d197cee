package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"git-tenon/engine/testenv"
)

var updateReference = flag.Bool("update-reference", false, "rewrite docs/commands.md")

func markdownReference() string {
	var page strings.Builder
	printf := func(format string, args ...any) { fmt.Fprintf(&page, format+"\n", args...) }
	escape := strings.NewReplacer("<", `\<`, "*", `\*`, "|", `\|`).Replace
	table := func(heading string, entries []definition) {
		printf("\n| %s | Meaning |\n| --- | --- |", heading)
		for _, entry := range entries {
			printf("| `%s` | %s |", strings.ReplaceAll(entry.Term, "|", `\|`), escape(entry.Meaning))
		}
	}
	printf("# Commands\n\n<!-- Generated: go test ./cmd/git-tenon -run TestReference -update-reference -->\n\n%s", introduction)
	for _, section := range sections() {
		printf("\n## %s", section.title)
		for _, cmd := range section.commands {
			printf("\n### `%s`\n\n%s", strings.TrimPrefix(cmd.usage(), "git tenon "), escape(strings.TrimSpace(cmd.summary+".\n"+cmd.about)))
			if flags := cmd.ownFlags(); len(flags) > 0 {
				table("Flag", flags)
			}
			printf("\n    git tenon %s", cmd.example)
		}
	}
	for _, list := range glossaries() {
		printf("\n## %s", list.title)
		table(list.title, list.entries)
	}
	return page.String()
}

func TestReference(t *testing.T) {
	path := filepath.Join("..", "..", "docs", "commands.md")
	if *updateReference {
		if err := os.WriteFile(path, []byte(markdownReference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(path); err != nil || string(have) != markdownReference() {
		t.Errorf("docs/commands.md has drifted (%v); run this test with -update-reference", err)
	}
}

// Each example must be a line that its own command accepts.
func TestExamples(t *testing.T) {
	for _, cmd := range allCommands() {
		file, err := syntax.NewParser().Parse(strings.NewReader(cmd.example), "")
		if err != nil || len(file.Stmts) == 0 {
			t.Errorf("%s: the example %q is no shell command: %v", cmd.name, cmd.example, err)
			continue
		}
		first := file.Stmts[0].Cmd
		if list, ok := first.(*syntax.BinaryCmd); ok {
			first = list.X.Cmd
		}
		words, err := expand.Fields(nil, first.(*syntax.CallExpr).Args...)
		if err != nil {
			t.Errorf("%s: %v", cmd.name, err)
			continue
		}
		meant, rest, err := lookup(words)
		if err != nil || meant.name != cmd.name {
			t.Errorf("%s: the example runs %q (%v)", cmd.name, meant.name, err)
			continue
		}
		flags, _ := cmd.flags(new(bool))
		if err = flags.Parse(rest); err == nil {
			_, _, err = cmd.splitArgs(flags.Args())
		}
		if err != nil {
			t.Errorf("%s: %v", cmd.name, err)
		}
	}
}

// After `go install` and `manual --install`, git's --help opens the page.
func TestManPage(t *testing.T) {
	testenv.Need(t, "man")
	repo := testenv.Repo(t)
	bin := filepath.Join(t.TempDir(), "bin")
	if err := os.CopyFS(bin, os.DirFS(binDir)); err != nil {
		t.Fatal(err)
	}
	repo.Env = append(repo.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "MANPAGER=cat", "MANWIDTH=120")
	repo.Git("tenon", "manual", "--install")
	page := repo.Git("tenon", "--help")
	for _, cmd := range allCommands() {
		if !strings.Contains(page, "git tenon "+cmd.name) {
			t.Errorf("the page lacks %s", cmd.name)
		}
	}
	lint := exec.Command("man", "--warnings", "--local-file", filepath.Join(bin, "..", "share", "man", "man1", "git-tenon.1"))
	var warnings strings.Builder
	lint.Stderr, lint.Env = &warnings, repo.Env
	if err := lint.Run(); err != nil || warnings.Len() > 0 {
		t.Errorf("man: %v\n%s", err, &warnings)
	}
}
