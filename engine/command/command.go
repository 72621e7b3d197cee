// Package command owns the rules and the trust that decide whether a user's command
// may run, and is the only place that starts one: a [Gate] turns a [Command] into a
// [Permit], and only a Permit runs. It may import disk, fault, text and yamlfile.
package command

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"git-tenon/engine/disk"
	"git-tenon/engine/text"
)

// Command is what a person is asked to trust. Everything that another person's file
// says about how it runs belongs here; our own data for one run goes in [Options].
type Command struct {
	// Script is the text for sh -c.
	Script string `json:"script"`
	// Dir is the working folder, relative to the repository root, with slashes.
	Dir string `json:"dir,omitempty"`
	// Env holds NAME=value pairs, in a stable order.
	Env []string `json:"env,omitempty"`
	// Instructions names text that the command will obey, with its digest: a skill
	// for an agent, say. Other text makes it another command.
	Instructions string `json:"instructions,omitempty"`
	// Source says where the command was found. It is no part of its identity.
	Source string `json:"source,omitempty"`
}

// ID identifies exactly this command.
func (c Command) ID() string {
	return Key(append([]string{c.Script, path.Clean(c.Dir), c.Instructions}, c.Env...)...)
}

// Mentions reports whether word is in the command's text, or in a file of the repository
// that the text names, such as its script or make's Makefile. A file that cannot be read
// might have it.
func (c Command) Mentions(word string, files fs.FS) bool {
	separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()<>='\"`", r) }
	names := strings.FieldsFunc(c.Script, separates)
	for _, name := range names {
		names = append(names, recipesOf(name)...)
	}
	return strings.Contains(c.Script, word) || slices.ContainsFunc(names, func(name string) bool {
		const largestScript = 1 << 20
		name = path.Join(c.Dir, name)
		info, err := fs.Stat(files, name)
		if err != nil {
			return fs.ValidPath(name) && disk.UnlessMissing(err) != nil
		} else if !info.Mode().IsRegular() || info.Size() > largestScript {
			return false
		}
		data, err := fs.ReadFile(files, name)
		return err != nil || bytes.Contains(data, []byte(word))
	})
}

// recipesOf lists the files from which a task runner takes its commands unasked.
func recipesOf(program string) []string {
	switch program {
	case "make":
		return []string{"Makefile", "makefile", "GNUmakefile"}
	case "npm", "pnpm", "yarn", "bun":
		return []string{"package.json"}
	case "just":
		return []string{"justfile", "Justfile", ".justfile"}
	}
	return nil
}

// Describe shows all that a person would be trusting, indented and safe for a terminal.
func (c Command) Describe() string {
	var out strings.Builder
	script := text.Block(strings.ReplaceAll(c.Script, "\r", `\r`))
	for line := range strings.SplitSeq(strings.TrimRight(script, "\n"), "\n") {
		fmt.Fprintf(&out, "  $ %s\n", line)
	}
	detail := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&out, "    %s %s\n", label, text.Line(value))
		}
	}
	detail("in", c.Dir)
	for _, pair := range c.Env {
		detail("with", pair)
	}
	detail("following", c.Instructions)
	detail("from", c.Source)
	return out.String()
}

// Quoted names the command within a sentence.
func (c Command) Quoted() string { return quoted(c.Script) }

// quoted names a script within a sentence.
func quoted(script string) string {
	return "`" + text.Line(text.Cut(strings.TrimSpace(script), 120)) + "`"
}
