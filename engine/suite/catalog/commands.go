package catalog

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"git-tenon/engine/command"
	"git-tenon/engine/pattern"
	"git-tenon/engine/yamlfile"
)

// Env is written as a mapping of variables to set, or as a list of NAME=value
// pairs and of bare names, which must come from the user's environment.
type Env struct {
	Set    []string `json:"set,omitempty"`
	Needed []string `json:"needed,omitempty"`
}

// UnmarshalYAML reads either form.
func (e *Env) UnmarshalYAML(n *yaml.Node) error {
	var items []string
	var values map[string]string
	if n.Decode(&items) != nil && n.Decode(&values) != nil {
		return errors.New("it must be a mapping (NAME: value) or a list of names")
	}
	for name, value := range values {
		items = append(items, name+"="+value)
	}
	slices.Sort(items)
	for _, item := range items {
		switch name, _, set := strings.Cut(item, "="); {
		case !isName(name, "_"):
			return fmt.Errorf("%s is no variable's name; use letters, digits and _", yamlfile.Quote(name))
		case set:
			e.Set = append(e.Set, item)
		default:
			e.Needed = append(e.Needed, name)
		}
	}
	return nil
}

// Commands lists every command that the catalog can run, each once.
func (c *Catalog) Commands() []command.Command {
	all := []command.Command{c.SetupCommand()}
	for _, s := range c.Suites {
		all = append(all, s.WholeCommand(), s.FilesCommand(), s.GrepCommand())
	}
	for _, s := range c.Services {
		all = append(all, s.StartCommand(), s.StopCommand())
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(c command.Command) bool {
		drop := c.Script == "" || seen[c.ID()]
		seen[c.ID()] = true
		return drop
	})
}

// SetupCommand has no script where the catalog has no setup; so with the others.
func (c *Catalog) SetupCommand() command.Command { return newCommand(c.Setup, "", Env{}, "setup") }

// WholeCommand runs the whole suite.
func (s *Suite) WholeCommand() command.Command { return s.command(s.Command) }

// FilesCommand runs the files that are its arguments.
func (s *Suite) FilesCommand() command.Command {
	return s.command(withArguments(s.Select.Files, "{files}"))
}

// GrepCommand runs the cases that its one argument matches.
func (s *Suite) GrepCommand() command.Command {
	return s.command(withArguments(s.Select.Grep, "{pattern}"))
}

func (s *Suite) command(script string) command.Command {
	return newCommand(script, s.Cwd, s.Env, "suite "+s.ID)
}

// StartCommand starts the service.
func (s Service) StartCommand() command.Command {
	return newCommand(s.Start, s.Cwd, s.Env, "service "+s.ID)
}

// StopCommand runs before the service gets its signal.
func (s Service) StopCommand() command.Command {
	if s.Stop == "SIGTERM" {
		return command.Command{}
	}
	return newCommand(s.Stop, s.Cwd, s.Env, "service "+s.ID)
}

func newCommand(script, cwd string, env Env, owner string) command.Command {
	return command.Command{Script: script, Dir: Dir(cwd), Env: env.Set, Source: Path + ", " + owner}
}

// Dir gives a cwd in one spelling, which is empty for the repository root.
func Dir(cwd string) string {
	if dir := path.Clean(cwd); dir != "." {
		return dir
	}
	return ""
}

// withArguments makes a placeholder stand for the shell's arguments, so that one
// trusted script serves every selection and no name becomes shell text.
func withArguments(template, placeholder string) string {
	return strings.ReplaceAll(unquote(template, placeholder), placeholder, `"$@"`)
}

func unquote(template, placeholder string) string {
	return strings.NewReplacer(`"`+placeholder+`"`, placeholder, `'`+placeholder+`'`, placeholder).Replace(template)
}

// inQuotes reports whether the placeholder is part of a longer quoted word, where
// an argument would be split, or handed to another shell as text.
func inQuotes(template, placeholder string) bool {
	template = unquote(template, placeholder)
	var quote byte
	for i := 0; i < len(template); i++ {
		switch c := template[i]; {
		case quote != 0 && strings.HasPrefix(template[i:], placeholder):
			return true
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		}
	}
	return false
}

// Patterns makes the suite's files or covers match from the repository root. One
// that starts with the suite's folder may have been written from there already.
func (s *Suite) Patterns(sources []string, change string) pattern.Set {
	var rooted []string
	for _, source := range sources {
		rooted = append(rooted, path.Join(s.Cwd, source))
		if dir := Dir(s.Cwd); strings.HasPrefix(source, dir+"/") {
			rooted = append(rooted, source)
		}
	}
	return pattern.NewSet(rooted, change)
}
