package store

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"git-tenon/gitstate"
)

// TrackingDir holds what each remote is last known to have. Nothing there has been checked.
const TrackingDir = "refs/tenon/remotes"

// Tracking is one remote's part of [TrackingDir].
type Tracking string

// TrackingOf returns the tracking refs of a remote's name or address.
func (s *Store) TrackingOf(remote string) (Tracking, error) {
	config, err := s.repo.Config()
	if !slices.Contains(config.Remotes(), remote) {
		// An address is no ref name, and may hold a password.
		sum := sha256.Sum256([]byte(remote))
		remote = "address-" + hex.EncodeToString(sum[:8])
	}
	return Tracking(TrackingDir + "/" + remote), err
}

func (t Tracking) changes() string { return string(t) + "/changes" }
func (t Tracking) notes() string   { return string(t) + "/notes/tenon" }

// Ref returns the tracking ref of the Change with this key.
func (t Tracking) Ref(key string) string { return t.changes() + "/" + key }

const changesSource = "+" + ChangesDir + "/*:"

// Refspecs fetch a remote's state. The notes' is a pattern so that it may match nothing.
func (t Tracking) Refspecs() []string {
	return []string{changesSource + t.Ref("*"), "+" + NotesRef + "*:" + t.notes() + "*"}
}

// Peek fetches a remote's Changes without writing any ref, and maps their keys to
// their tips. They are as yet unchecked: see [Store.Refold].
func (s *Store) Peek(remote string) (map[string]gitstate.ID, error) {
	refs, err := s.repo.FetchObjects(remote, ChangesDir)
	return tipsBelow(refs, ChangesDir), err
}

func tipsBelow(refs []gitstate.Ref, dir string) map[string]gitstate.ID {
	tips := map[string]gitstate.ID{}
	for _, ref := range refs {
		if key, ok := strings.CutPrefix(ref.Name, dir+"/"); ok {
			tips[key] = ref.ID
		}
	}
	return tips
}

// Standing is our refs beside a remote's, at one moment.
type Standing struct {
	Tracking Tracking
	// Ours and Theirs map keys to tips.
	Ours, Theirs         map[string]gitstate.ID
	OurNotes, TheirNotes gitstate.ID
}

// Standing reads the refs of one Change or, if key is empty, of all.
func (s *Store) Standing(t Tracking, key string) (*Standing, error) {
	return s.standing(t, Ref(key), t.Ref(key), NotesRef, t.notes())
}

// Restand reads our side of the standing of all Changes again.
func (s *Store) Restand(st *Standing) error {
	now, err := s.standing(st.Tracking, ChangesDir, NotesRef)
	st.Ours, st.OurNotes = now.Ours, now.OurNotes
	return err
}

func (s *Store) standing(t Tracking, patterns ...string) (*Standing, error) {
	refs, err := s.repo.Refs(patterns...)
	st := &Standing{Tracking: t, Ours: tipsBelow(refs, ChangesDir), Theirs: tipsBelow(refs, t.changes())}
	for _, ref := range refs {
		switch ref.Name {
		case NotesRef:
			st.OurNotes = ref.ID
		case t.notes():
			st.TheirNotes = ref.ID
		}
	}
	return st, err
}

// Unsent lists the keys of our Changes that the remote has otherwise, or lacks.
func (st *Standing) Unsent() []string { return differing(st.Ours, st.Theirs) }

func differing(tips, from map[string]gitstate.ID) []string {
	var keys []string
	for key, tip := range tips {
		if from[key] != tip {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Parcel is what one push is to carry.
type Parcel struct {
	// Changes maps keys to tips. Notes is empty when there are none to send.
	Changes map[string]gitstate.ID
	Notes   gitstate.ID
	// Whole says that no Change is being kept from the remote.
	Whole bool
}

// Send pushes a parcel, and notes in the tracking refs what the remote took.
func (s *Store) Send(remote string, t Tracking, parcel Parcel) (gitstate.Pushed, error) {
	var refspecs []string
	tracking := map[string]gitstate.RefUpdate{}
	for key, tip := range parcel.Changes {
		refspecs = append(refspecs, gitstate.Refspec(tip, Ref(key)))
		tracking[Ref(key)] = gitstate.RefUpdate{Name: t.Ref(key), New: tip, Blind: true}
	}
	// Windows has the shortest command line, and git push reads no refspecs from stdin.
	const commandLine = 16 << 10
	if parcel.Whole && len(strings.Join(refspecs, " ")) > commandLine {
		refspecs = []string{Ref("*") + ":" + Ref("*")}
	}
	if parcel.Notes != "" {
		refspecs = append(refspecs, gitstate.Refspec(parcel.Notes, NotesRef))
		tracking[NotesRef] = gitstate.RefUpdate{Name: t.notes(), New: parcel.Notes, Blind: true}
	}
	pushed, err := s.repo.Push(remote, refspecs...)
	if err != nil {
		return pushed, err
	}
	maps.DeleteFunc(pushed.Rejected, func(ref, _ string) bool { return tracking[ref].Name == "" })
	maps.DeleteFunc(tracking, func(ref string, _ gitstate.RefUpdate) bool { return pushed.Rejected[ref] != "" })
	if len(tracking) == 0 {
		return pushed, nil
	}
	return pushed, s.repo.UpdateRefs("git tenon", slices.Collect(maps.Values(tracking))...)
}
