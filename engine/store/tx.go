package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// Tx is a set of writes that become visible together or not at all.
type Tx struct {
	*Store
	// Actor is who writes, and when.
	Actor gitstate.Person

	// written maps keys to the Changes as they are to be, and before to where
	// their refs stood.
	written map[string]*Change
	before  map[string]gitstate.ID
	updates []gitstate.RefUpdate
	notes   map[gitstate.ID][]string
}

// Update takes the lock, lets decide read and write, and moves the refs. If
// something other than git-tenon moved one meanwhile, decide runs again on the
// new state, so it must do nothing but through tx.
func (s *Store) Update(decide func(tx *Tx) error) error {
	actor, err := s.Actor()
	if err != nil {
		return err
	}
	unlock, err := s.repo.Lock()
	if err != nil {
		return err
	}
	defer unlock()

	const attempts = 5
	for attempt := 1; ; attempt++ {
		tx := &Tx{Store: s, Actor: actor, written: map[string]*Change{}, before: map[string]gitstate.ID{}}
		if err := decide(tx); err != nil {
			return err
		}
		if err := tx.commit(); !errors.Is(err, gitstate.ErrRefMoved) || attempt == attempts {
			return err
		}
	}
}

// Actor checks that git is fit for writing, and returns who would be writing.
func (s *Store) Actor() (actor gitstate.Person, err error) {
	var checks errgroup.Group
	checks.Go(func() error {
		_, err := gitstate.Version()
		return err
	})
	checks.Go(func() (err error) {
		actor, err = s.repo.Identity()
		return err
	})
	err = checks.Wait()
	return actor, err
}

// Stamp returns the actor and the time as events hold them.
func (tx *Tx) Stamp() change.Stamp {
	return change.Stamp{Actor: tx.Actor.String(), Time: tx.Actor.When.UTC().Truncate(time.Second)}
}

// Start writes the first commit of a new Change.
func (tx *Tx) Start(plan *workflow.Plan, init *change.Init) (*Change, error) {
	c := &Change{State: &change.State{}, Plan: plan}
	encoded := plan.Encode()
	init.Fingerprint = workflow.Fingerprint(encoded)
	files := map[string][]byte{formatFile: []byte(strconv.Itoa(Format) + "\n"), planFile: encoded}
	return c, tx.write(c, init, false, files)
}

// Append adds an event to c, which afterwards is the Change with that event.
func (tx *Tx) Append(c *Change, payload change.Payload) error {
	return tx.write(c, payload, false, map[string][]byte{})
}

// AppendSigned is [Tx.Append] with the commit signed by the user's key.
func (tx *Tx) AppendSigned(c *Change, payload change.Payload) error {
	return tx.write(c, payload, true, map[string][]byte{})
}

func (tx *Tx) write(c *Change, payload change.Payload, sign bool, files map[string][]byte) error {
	event := change.Event{ID: change.NewID(), Stamp: tx.Stamp(), Payload: payload}
	if err := c.Apply(c.Plan, event); err != nil {
		return err
	}
	files[eventFile], files[stateFile] = event.Encode(), c.Encode()

	var edits []gitstate.TreeEntry
	for path, data := range files {
		blob, err := tx.repo.WriteBlob(data)
		if err != nil {
			return err
		}
		edits = append(edits, gitstate.TreeEntry{Name: path, Mode: gitstate.ModeFile, ID: blob})
	}
	if attacher, ok := payload.(change.Attacher); ok {
		for path, id := range attacher.Attachments() {
			edit := gitstate.TreeEntry{Name: path, Mode: gitstate.ModeFile, ID: gitstate.ID(id)}
			if dir, isTree := strings.CutSuffix(path, "/"); isTree {
				edit.Name, edit.Mode = dir, gitstate.ModeTree
			}
			edits = append(edits, edit)
		}
	}
	tree, err := tx.repo.TreeOf(c.Tip)
	if err != nil {
		return err
	}
	commit := gitstate.NewCommit{Author: tx.Actor, Parents: IDs(string(c.Tip)), Sign: sign}
	commit.Message = fmt.Sprintf("%s\n\nChange: %s\nEvent: %s\n", text.Line(payload.Summary()), c.Name, payload.Type())
	if commit.Tree, err = tx.repo.EditTree(tree, edits); err != nil {
		return err
	}
	tip, err := tx.repo.WriteCommit(commit)
	if err != nil {
		return err
	}
	from := c.Tip
	c.Tip = tip
	tx.Move(c, from)
	return nil
}

// Move has the Change's ref go from a commit, or from nothing, to c.Tip.
func (tx *Tx) Move(c *Change, from gitstate.ID) {
	if _, moved := tx.before[c.Key]; !moved {
		tx.before[c.Key] = from
	}
	tx.written[c.Key] = c
}

// MoveRef adds an update of any other ref.
func (tx *Tx) MoveRef(updates ...gitstate.RefUpdate) { tx.updates = append(tx.updates, updates...) }

// Mark stores a snapshot.
func (tx *Tx) Mark(snapshot *delta.Snapshot) (change.Mark, error) {
	blob, err := tx.repo.WriteBlob(change.Encode(snapshot))
	return change.Mark{Snapshot: string(blob), Tip: string(snapshot.Tip), Floor: gitstate.Strings(snapshot.Floor)}, err
}

// PutRecord stores a visit's record and returns its blob id.
func (tx *Tx) PutRecord(record *Record) (string, error) {
	blob, err := tx.repo.WriteBlob(change.Encode(record))
	return string(blob), err
}

func (tx *Tx) commit() error {
	updates, err := tx.noteUpdates()
	if err != nil {
		return err
	}
	updates = slices.Concat(updates, tx.updates)
	for key, c := range tx.written {
		updates = append(updates, gitstate.RefUpdate{Name: Ref(key), Old: tx.before[key], New: c.Tip})
	}
	if len(updates) == 0 {
		return nil
	}
	before, err := tx.index()
	if err != nil {
		return err
	}
	if err := tx.repo.UpdateRefs("git tenon", updates...); err != nil {
		return err
	}
	// The write has happened. What follows only makes finding it quicker, and a
	// reader notices when it is missing, so a failure here is not the user's.
	_ = tx.saveIndex(before.with(tx.written), tx.repo.RefsStamp(ChangesDir))
	for _, c := range tx.written {
		_ = tx.Rebind(c)
	}
	return nil
}
