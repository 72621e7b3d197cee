package engine

import (
	"errors"
	"os"
	"slices"

	"git-tenon/engine/chain"
)

// Exported lists the files that an export changed, from the folder Root.
type Exported struct {
	Root    string   `json:"root"`
	Written []string `json:"written"`
	Removed []string `json:"removed"`
}

// ExportChains writes the project's Chains out for chat, or else the user's own, and
// removes the files of Chains that are gone. One that fails keeps no other from it.
func (e *Engine) ExportChains(personal bool) (Exported, error) {
	done := Exported{Root: e.repo.WorkTree, Written: []string{}}
	library, err := e.Chains()
	if err == nil && personal {
		library.Project = nil
		done.Root, err = os.UserHomeDir()
	} else if err == nil {
		err = e.requireWorkTree()
	}
	if err != nil {
		return done, err
	}
	entries, err := library.List()
	if err != nil {
		return done, err
	}
	// A personal Chain has no business in the project's files, valid or not.
	own := library
	if !personal {
		own.Home = nil
	}
	names, err := own.Names()
	if err != nil {
		return done, err
	}
	removed, err := chain.Prune(done.Root, names)
	done.Removed = orEmpty(removed)
	for _, entry := range entries {
		if !slices.Contains(names, entry.Name) {
			continue
		} else if entry.Err == nil {
			var written []string
			written, entry.Err = entry.Chain.Export(done.Root)
			done.Written = append(done.Written, written...)
		}
		err = errors.Join(err, entry.Err)
	}
	return done, err
}
