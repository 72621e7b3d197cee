package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"git-tenon/engine/text"
)

// wiring returns the file in which the user has made a script run git tenon
// without our shim, or "". What cannot be read or parsed counts as not wired.
func (s Site) wiring(sc script, name string) string {
	switch {
	case !sc.runs || sc.owner == tenon:
		return ""
	case sc.owner == framework:
		return s.frameworkWiring(sc, name)
	case sc.owner == lefthook:
		return s.lefthookWiring(name)
	case sc.owner == husky:
		path := huskyScript(sc, name)
		if data, err := os.ReadFile(path); err == nil && callsTenon(string(data), name) {
			return path
		}
	case !strings.Contains(sc.text, nameMark) && callsTenon(sc.text, name):
		return sc.path
	}
	return ""
}

func huskyScript(stub script, name string) string {
	return filepath.Join(stub.path, "..", "..", name)
}

// callsTenon looks for our command in shell text, leaving out comments, messages
// and whatever follows an unconditional end.
func callsTenon(shell, name string) bool {
	for line := range strings.Lines(shell) {
		code, _, _ := strings.Cut(" "+line, " #")
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "", ";", " ").Replace(code))
		if len(words) == 0 || words[0][0] == '#' || words[0] == "echo" {
			continue
		}
		if i := slices.Index(words, "hook"); i > 0 && i+1 < len(words) && words[i+1] == name &&
			strings.HasSuffix(strings.TrimSuffix(words[i-1], ".exe"), "tenon") {
			return true
		}
		indented := !strings.HasPrefix(line, words[0])
		redirects := len(words) > 1 && strings.ContainsAny(words[1], "<>")
		if !indented && (words[0] == "exit" || words[0] == "exec" && !redirects) {
			return false
		}
	}
	return false
}

// readConfig decodes the first of the named files that the working tree has.
func (s Site) readConfig(into any, names ...string) (path string, ok bool) {
	for _, name := range names {
		path = filepath.Join(s.WorkTree, name)
		if data, err := os.ReadFile(path); err == nil {
			if filepath.Ext(name) == ".toml" {
				return path, toml.Unmarshal(data, into) == nil
			}
			return path, yaml.Unmarshal(data, into) == nil
		}
	}
	return "", false
}

func (s Site) frameworkWiring(sc script, name string) string {
	var config struct {
		Repos []struct {
			Hooks []struct {
				ID     string
				Stages []string
			}
		}
	}
	names := []string{".pre-commit-config.yaml", ".pre-commit-config.yml"}
	if strings.Contains(sc.text, prekMark) {
		names = slices.Insert(names, 0, "prek.toml")
	}
	path, ok := s.readConfig(&config, names...)
	if !ok || strings.Contains(sc.text, "--config") && !strings.Contains(sc.text, filepath.Base(path)) {
		return ""
	}
	id := "tenon-" + strings.Replace(name, "-merge", "", 1)
	for _, repo := range config.Repos {
		for _, hook := range repo.Hooks {
			if strings.TrimSuffix(hook.ID, "-system") == id && (hook.Stages == nil || slices.Contains(hook.Stages, name)) {
				return path
			}
		}
	}
	return ""
}

type lefthookJob struct {
	Run, Files string
	UseStdin   bool `yaml:"use_stdin"`
	// Any of these may keep the job from running.
	Skip, Only, Glob, Root, Exclude yaml.Node
}

func (j lefthookJob) runsTenon(name string) bool {
	if !callsTenon(j.Run, name) ||
		!j.Skip.IsZero() || !j.Only.IsZero() || !j.Glob.IsZero() || !j.Root.IsZero() || !j.Exclude.IsZero() {
		return false
	}
	// lefthook skips a job when it finds no files for it, and at a push it looks
	// only at the branch that is checked out. A list that is never empty stops that.
	always := strings.HasPrefix(j.Files, "echo ") && strings.Contains(j.Run, "{files}")
	if name == "pre-push" {
		return always && j.UseStdin
	}
	return always || j.Files == ""
}

// lefthookCommand returns a command for lefthook.yml that satisfies runsTenon.
func lefthookCommand(name string) string {
	stdin := ""
	if name == "pre-push" {
		name, stdin = name+` "{1}" "{2}"`, ", use_stdin: true"
	}
	return fmt.Sprintf("tenon: {run: 'git tenon hook %s # {files}', files: echo lefthook.yml%s}", name, stdin)
}

func (s Site) lefthookWiring(name string) string {
	var config map[string]yaml.Node
	path, ok := s.readConfig(&config, "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml",
		".config/lefthook.yml", ".config/lefthook.yaml")
	var hook struct {
		Skip, Only yaml.Node
		Commands   map[string]lefthookJob
		Jobs       []lefthookJob
	}
	if node := config[name]; !ok || node.Decode(&hook) != nil || !hook.Skip.IsZero() || !hook.Only.IsZero() {
		return ""
	}
	for _, job := range hook.Commands {
		hook.Jobs = append(hook.Jobs, job)
	}
	if slices.ContainsFunc(hook.Jobs, func(j lefthookJob) bool { return j.runsTenon(name) }) {
		return path
	}
	return ""
}

// lineToAdd tells the user how to wire a hook by hand.
func lineToAdd(sl slot) string {
	line := fmt.Sprintf(`git tenon hook %s "$@" || exit`, sl.name)
	path := text.Shell(sl.entry.path)
	switch {
	case sl.entry.owner == nobody:
		return fmt.Sprintf(`mkdir -p %s && printf '%%s\n' '#!/bin/sh' '%s' > %s && chmod +x %[3]s`,
			text.Shell(sl.dir), line, path)
	case !sl.entry.runs:
		return fmt.Sprintf("run chmod +x %s, and have this line in it before any exit or exec: %s", path, line)
	case sl.entry.owner == lefthook:
		return fmt.Sprintf("add this under %s's commands in lefthook.yml: %s", sl.name, lefthookCommand(sl.name))
	case sl.entry.owner == husky:
		path = text.Shell(huskyScript(sl.entry, sl.name))
	}
	return fmt.Sprintf("add this line to %s, before any exit or exec: %s", path, line)
}
