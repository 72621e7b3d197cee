// Package runlog owns what one clone keeps of unattended runs: for each Change a
// lock, a record and a bounded log. None of it is ever published. It never touches
// git, and imports only disk of ours.
package runlog

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"git-tenon/engine/disk"
)

// State is how a Change stands with the runners.
type State string

// The states.
const (
	Idle     State = "not-queued"
	Queued   State = "queued"
	Running  State = "running"
	Retrying State = "retrying"
	Waiting  State = "waiting"
	Failed   State = "failed"
	Done     State = "done"
)

// Record is a Change's latest run in this clone.
type Record struct {
	// Runner is who ran it. While State is Running and nobody has the lock, that runner was killed.
	Runner string    `json:"runner"`
	State  State     `json:"state"`
	Since  time.Time `json:"since"`
	Reason string    `json:"reason,omitempty"`
	// Tip is the Change's state as the run left it. Reason and Failures hold only for that.
	Tip      string    `json:"tip,omitempty"`
	Turn     int       `json:"turn,omitempty"`
	Failures int       `json:"failures,omitempty"`
	RetryAt  time.Time `json:"retry_at,omitzero"`

	Workspace string `json:"workspace,omitempty"`
	// Unprepared says that no agent has had the workspace, which may be half made.
	Unprepared bool `json:"unprepared,omitempty"`
	// Judged is the visit in which the agent had done its part when the run had to wait.
	Judged string `json:"judged,omitempty"`
	// Holder is the runner that last had the lease for this clone, and Unpublished says
	// that it did not get to publish all that it did.
	Holder      string `json:"holder,omitempty"`
	Unpublished bool   `json:"unpublished,omitempty"`
}

// Shelf is the folder with the runs of one clone.
type Shelf string

// In returns the shelf in a clone's local folder.
func In(localDir string) Shelf { return Shelf(filepath.Join(localDir, "afk")) }

// Ids come from fetched state, so only their encoding is trusted as a file name.
func (s Shelf) path(id, name string) string {
	return filepath.Join(string(s), "runs", hex.EncodeToString([]byte(id)), name)
}

// IDs lists the Changes that have a run.
func (s Shelf) IDs() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(string(s), "runs"))
	var ids []string
	for _, entry := range entries {
		if id, err := hex.DecodeString(entry.Name()); err == nil {
			ids = append(ids, string(id))
		}
	}
	return ids, disk.UnlessMissing(err)
}

// Read returns a Change's record, which is zero if it never ran here.
func (s Shelf) Read(id string) (Record, error) {
	var record Record
	data, err := os.ReadFile(s.path(id, "run.json"))
	if err != nil {
		return record, disk.UnlessMissing(err)
	}
	if json.Unmarshal(data, &record) != nil {
		return Record{}, nil //nolint:nilerr // a power cut can empty it, and without it nothing is deleted
	}
	return record, nil
}

// Workspaces has each folder that a record names.
func (s Shelf) Workspaces() (map[string]bool, error) {
	ids, err := s.IDs()
	named := map[string]bool{}
	for _, id := range ids {
		record, err := s.Read(id)
		if err != nil {
			return nil, err
		}
		named[record.Workspace] = true
	}
	return named, err
}

// Held reports whether a live process holds the Change. It writes nothing.
func (s Shelf) Held(id string) (bool, error) {
	lock := flock.New(s.path(id, "lock"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	return err == nil && !free, errors.Join(disk.UnlessMissing(err), lock.Close())
}

// Run is a held Change. The hold ends with its process, so it is never stale.
type Run struct {
	Record
	Log *Log

	shelf Shelf
	id    string
	lock  *flock.Flock
}

// Hold takes a Change for this caller alone, or returns nil if another has it.
func (s Shelf) Hold(id string) (*Run, error) {
	if err := os.MkdirAll(s.path(id, ""), 0o700); err != nil {
		return nil, err
	}
	run := &Run{shelf: s, id: id, lock: flock.New(s.path(id, "lock")), Log: &Log{path: s.path(id, logFile)}}
	held, err := run.lock.TryLock()
	if err != nil || !held {
		return nil, err
	}
	if run.Record, err = s.Read(id); err != nil {
		return nil, errors.Join(err, run.lock.Close())
	}
	return run, nil
}

// Save replaces the stored record at one stroke.
func (r *Run) Save() error {
	data, err := json.Marshal(r.Record)
	if err != nil {
		return err
	}
	return disk.SwapBelow(r.shelf.path(r.id, ""), "run.json", data, 0o600)
}

// Release ends the hold.
func (r *Run) Release() {
	r.Log.close()
	_ = r.lock.Close() // closing the file is what unlocks it
}

// Forget deletes the record and the log of a Change that has ended.
func (s Shelf) Forget(id string) error { return os.RemoveAll(s.path(id, "")) }

// Exclusively runs work while no other runner of the clone is in such a call.
func (s Shelf) Exclusively(work func() error) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(s), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(work(), lock.Close())
}
