package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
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
	actor, err := s.repo.Identity()
	if err != nil {
		return err
	}
	return s.UpdateAs(actor, decide)
}

// UpdateAs is [Store.Update] for a caller who has asked for the identity already.
func (s *Store) UpdateAs(actor gitstate.Person, decide func(tx *Tx) error) error {
	if err := s.TakeFetched(); err != nil {
		return err
	}
	return s.transact(actor, decide)
}

func (s *Store) transact(actor gitstate.Person, decide func(tx *Tx) error) error {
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
	return c, tx.write(c, draft{payload: init, files: files})
}

// Append adds an event to c, which afterwards is the Change with that event.
func (tx *Tx) Append(c *Change, payload change.Payload) error {
	return tx.write(c, draft{payload: payload})
}

// AppendSigned is [Tx.Append] with the commit signed by the user's key.
func (tx *Tx) AppendSigned(c *Change, payload change.Payload) error {
	return tx.write(c, draft{payload: payload, sign: true})
}

// draft is an event's commit before it is written.
type draft struct {
	payload change.Payload
	sign    bool
	// files are those that only the first commit adds.
	files map[string][]byte
	// other is the commit from which a merge or an undo takes files.
	other gitstate.ID
}

func (tx *Tx) write(c *Change, d draft) error {
	if tx.Actor.Name == "" {
		return gitstate.ErrNoIdentity
	}
	before := &Change{State: &change.State{Progress: c.Progress}, Tip: c.Tip}
	event := change.Event{ID: change.NewID(), Stamp: tx.Stamp(), Payload: d.payload}
	if err := c.Apply(c.Plan, event); err != nil {
		return err
	}
	// What other clones would refuse must not be written.
	if err := checkState(c.Key, c.State); err != nil {
		return fault.New("invalid-event", "Change %s cannot be stored, as it %w", c.Name, err)
	}
	attached, err := tx.treeReader(c.Key).attachments(d.payload, before, d.other, c.State)
	if err != nil {
		return err
	}
	if tree := attached[change.JournalPath]; tree != "" {
		if err := tx.treeReader(c.Key).checkJournal(tree); err != nil {
			return fault.New("invalid-journal", "the Journal cannot be stored: %w", err).WithHint("take that file out of its folder")
		}
	}
	files := map[string][]byte{eventFile: event.Encode(), stateFile: c.Encode()}
	maps.Copy(files, d.files)
	for path, data := range files {
		if attached[path], err = tx.writeBlob(data, maxFile); err != nil {
			return err
		}
	}
	tree, err := tx.repo.TreeOf(c.Tip)
	if err != nil {
		return err
	}
	commit := gitstate.NewCommit{Author: tx.Actor, Parents: IDs(string(c.Tip)), Sign: d.sign}
	if _, merges := d.payload.(*change.Merge); merges {
		commit.Parents = append(commit.Parents, d.other)
	}
	commit.Message = fmt.Sprintf("%s\n\nChange: %s\nEvent: %s\n", text.Line(d.payload.Summary()), c.Name, d.payload.Type())
	if commit.Tree, err = tx.repo.EditTree(tree, attached.edits()); err != nil {
		return err
	}
	tip, err := tx.repo.WriteCommit(commit)
	if _, fromGit := errors.AsType[*gitstate.Error](err); fromGit && d.sign {
		return fault.New("signing-failed", "the approval could not be signed, so it is not recorded: %w", err).
			WithHint("check user.signingkey and gpg.format; it signs as git commit -S does")
	} else if err != nil {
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
	blob, err := tx.writeBlob(change.Encode(snapshot), maxBulk)
	return change.Mark{Snapshot: blob, Tip: string(snapshot.Tip), Floor: gitstate.Strings(snapshot.Floor)}, err
}

// PutRecord stores a visit's record and returns its blob id.
func (tx *Tx) PutRecord(record *Record) (string, error) {
	return tx.writeBlob(change.Encode(record), maxBulk)
}

func (tx *Tx) writeBlob(data []byte, limit int) (string, error) {
	if len(data) > limit {
		return "", fault.New("too-large", "this would store %d MiB in one file of the Change; the limit is %d MiB", len(data)>>20, limit>>20).
			WithHint("split the work into several Changes")
	}
	blob, err := tx.repo.WriteBlob(data)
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
	before, err := tx.indexOfRefs()
	if err != nil {
		return err
	}
	if err := tx.repo.UpdateRefs("git tenon", updates...); err != nil {
		return err
	}
	tx.refreshed.Store(nil)
	// The write has happened. What follows only makes finding it quicker, and a
	// reader notices when it is missing, so a failure here is not the user's.
	_ = tx.saveIndex(before.with(tx.written), tx.repo.RefsStamp(ChangesDir))
	for _, c := range tx.written {
		_ = tx.Rebind(c)
	}
	return nil
}
