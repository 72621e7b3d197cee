package store

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/gitstate"
)

// mergeNotes gives our notes every line of theirs.
func (tx *Tx) mergeNotes(theirTip gitstate.ID) error {
	ours, err := tx.repo.Notes(NotesRef)
	if err != nil || theirTip == "" || theirTip == ours.Tip {
		return err
	}
	if commit, err := tx.repo.Resolve(string(theirTip)); err != nil || commit != theirTip {
		return errors.Join(err, badNotes(gitstate.ErrMalformedNotes))
	}
	var newest []gitstate.ID
	if newest, err = tx.repo.Newest(IDs(string(ours.Tip), string(theirTip))); err != nil || !slices.Contains(newest, theirTip) {
		return err
	}
	theirs := tx.repo.NotesAt(NotesRef, theirTip)
	gained, err := theirs.Beyond(ours)
	if err != nil {
		return badNotes(err)
	}
	// A descendant that has dropped lines is merged like any other.
	if len(newest) == 1 {
		if dropped, err := ours.Beyond(theirs); err != nil || len(dropped) == 0 {
			if err == nil {
				tx.MoveRef(gitstate.RefUpdate{Name: NotesRef, Old: ours.Tip, New: theirTip})
			}
			return badNotes(err)
		}
	}
	if tx.Actor.Name == "" {
		return gitstate.ErrNoIdentity
	}
	updates, err := ours.Add(gained, tx.Actor, theirTip)
	tx.MoveRef(updates...)
	return err
}

func badNotes(err error) error {
	if !errors.Is(err, gitstate.ErrMalformedNotes) {
		return err
	}
	return fault.New(CodeDamaged, "%s cannot be merged: %w", NotesRef, err).
		WithHint("notes can be rebuilt: delete that ref where it is damaged, then run git tenon fsck --repair")
}

// NotesOf returns a commit on top of the remote's notes that adds the lines of
// these Changes and tells of no other, or "" if the remote has them all.
func (s *Store) NotesOf(st *Standing, keys []string) (gitstate.ID, error) {
	if st.OurNotes == st.TheirNotes {
		return "", nil
	}
	theirs := s.repo.NotesAt(NotesRef, st.TheirNotes)
	unsent, err := s.repo.NotesAt(NotesRef, st.OurNotes).Beyond(theirs)
	if err != nil {
		return "", badNotes(err)
	}
	for commit, lines := range unsent {
		unsent[commit] = slices.DeleteFunc(lines, func(line string) bool {
			note, ok := ParseNote(line)
			return !ok || !slices.ContainsFunc(keys, func(key string) bool { return strings.HasSuffix(key, "-"+note.ID) })
		})
	}
	if maps.DeleteFunc(unsent, func(_ gitstate.ID, lines []string) bool { return len(lines) == 0 }); len(unsent) == 0 {
		return "", nil
	}
	actor, err := s.repo.Identity()
	if err != nil {
		return "", err
	}
	updates, err := theirs.Add(unsent, actor)
	if err != nil {
		return "", err
	}
	return updates[0].New, nil
}
