package agent

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A request to approve a file change names no files. They come before it, in the
// notification that starts its item.

func (s *codexSession) noteEdit(params json.RawMessage, started bool) {
	var note struct {
		Item struct {
			Type, ID string
			Changes  []struct {
				Path string
				Kind struct {
					MovePath string `json:"move_path"`
				}
			}
		}
	}
	err := json.Unmarshal(params, &note)
	delete(s.edits, note.Item.ID)
	if err != nil || !started || note.Item.Type != "fileChange" {
		return
	}
	inside := len(note.Item.Changes) > 0
	for _, change := range note.Item.Changes {
		inside = inside && s.holds(change.Path) && (change.Kind.MovePath == "" || s.holds(change.Kind.MovePath))
	}
	s.edits[note.Item.ID] = inside
}

func (s *codexSession) judgeEdit(params json.RawMessage) decision {
	var request struct{ ItemID, GrantRoot string }
	if json.Unmarshal(params, &request) != nil || !s.edits[request.ItemID] || request.GrantRoot != "" {
		s.log.Printf("decline a file change: it is not known to stay in the workspace")
		return decision{"decline"}
	}
	s.log.Printf("accept a file change in the workspace")
	return decision{"accept"}
}

// holds reports whether path is among the workspace's own files, links followed.
func (s *codexSession) holds(path string) bool {
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(s.dir, path) // on failure it is empty, which is not local
	}
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	if !filepath.IsLocal(path) || slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), isGit) {
		return false
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return false
	}
	defer root.Close() //nolint:errcheck // it was only read
	_, err = root.Stat(path)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
