// Package templates owns the files that ship inside the binary. It imports nothing of ours.
package templates

import (
	"embed"
	"io/fs"
)

//go:embed workflows skills journal
var files embed.FS

// Workflows holds <name>.yaml for each shipped Workflow.
func Workflows() fs.FS { return folder("workflows") }

// Skills holds <id>/SKILL.md for each skill that a shipped Workflow names.
func Skills() fs.FS { return folder("skills") }

// Journal holds <name>.template.md for Journals, alone or in the folder of a set.
func Journal() fs.FS { return folder("journal") }

func folder(name string) fs.FS {
	sub, err := fs.Sub(files, name)
	if err != nil {
		panic(err) // only a malformed name fails, and the names are constants
	}
	return sub
}
