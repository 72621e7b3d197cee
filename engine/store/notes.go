package store

import (
	"encoding/json"

	"git-tenon/engine/delta"
	"git-tenon/gitstate"
)

// Note is one line of the note on a commit: who made it, as a Change knows it.
// Notes inform; no gate passes on one.
type Note struct {
	Version int     `json:"v"`
	Change  string  `json:"change"`
	ID      string  `json:"id"`
	Step    string  `json:"step"`
	Visit   int     `json:"visit"`
	Skill   *string `json:"skill"`
}

// ParseNote reads a line of a note, and reports false if it is not one of ours.
func ParseNote(line string) (Note, bool) {
	var note Note
	return note, json.Unmarshal([]byte(line), &note) == nil && note.Version == Format && note.ID != ""
}

// Notes returns our lines of the notes of those commits that have any.
func (s *Store) Notes(commits []gitstate.ID) (map[gitstate.ID][]Note, error) {
	found := map[gitstate.ID][]Note{}
	if len(commits) == 0 {
		return found, nil
	}
	notes, err := s.repo.Notes(NotesRef)
	if err != nil || notes.Tip == "" {
		return found, err
	}
	stored, err := notes.Read(commits)
	for commit, lines := range stored {
		for _, line := range lines {
			if note, ok := ParseNote(line); ok {
				found[commit] = append(found[commit], note)
			}
		}
	}
	return found, err
}

// Note adds a line to a commit's note for each skill, or one line if no skill is
// known. A commit from before the Change gets none.
func (tx *Tx) Note(c *Change, commit delta.Commit, skills ...string) {
	if commit.Visit == 0 {
		return
	}
	if tx.notes == nil {
		tx.notes = map[gitstate.ID][]string{}
	}
	note := Note{Version: Format, Change: c.Name, ID: c.ID, Step: commit.Step, Visit: commit.Visit}
	for i := range max(len(skills), 1) {
		if len(skills) > 0 {
			note.Skill = &skills[i]
		}
		line, _ := json.Marshal(note) // strings and numbers always encode
		tx.notes[commit.ID] = append(tx.notes[commit.ID], string(line))
	}
}

func (tx *Tx) noteUpdates() ([]gitstate.RefUpdate, error) {
	if len(tx.notes) == 0 {
		return nil, nil
	}
	notes, err := tx.repo.Notes(NotesRef)
	if err != nil {
		return nil, err
	}
	return notes.Add(tx.notes, tx.Actor)
}
