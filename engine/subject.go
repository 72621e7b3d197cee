package engine

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/store"
	"git-tenon/gitstate"
)

// subject is a Change together with the content on which it is judged. All that
// costs a git process is worked out when first asked for, and once.
type subject struct {
	*store.Change
	e *Engine
	// branch is the Change's branch, by its name in this clone.
	branch string
	source delta.Source
	// gone says that the branch and its commits no longer exist here.
	gone bool
	// bases, unless nil, stands in for the base branch's tips.
	bases []gitstate.ID
	// claimed, unless nil, is the user's word on which commits are own.
	claimed map[gitstate.ID]bool
	// passive keeps the judging from starting any command.
	passive bool
	runs    guardRuns

	work    func() (*delta.Work, error)
	entry   func() (*delta.Snapshot, error)
	outcome func() (delta.Outcome, error)
	// measured says that outcome has been asked for, and so costs nothing more.
	measured atomic.Bool
	// previous is the record of the visit before, and earlier that of this step's last.
	previous, earlier func() (*store.Record, error)
	content           func() *gitstate.Content
}

// examine judges a Change at its branch's tip.
func (e *Engine) examine(c *store.Change) (*subject, error) {
	return e.examineAsking(c, e.tipOf, e.hasCommit)
}

// examiner is [Engine.examine] for many Changes, whose branches and recorded commits it looks up together.
func (e *Engine) examiner(changes []*store.Change) (func(*store.Change) (*subject, error), error) {
	var seen []string
	for _, c := range changes {
		seen = append(seen, c.Seen.Tip)
	}
	described, err := e.repo.Describe(store.IDs(seen...)...)
	here := delta.SetOf(gitstate.Range{Commits: described}.IDs())
	hasCommit := func(id string) (bool, error) { return here[gitstate.ID(id)], nil }
	branches := e.listBranches(len(changes))
	tipOf := func(c *store.Change, branch string) (gitstate.ID, error) {
		if refs, err := e.repo.BranchRefs(branch); err != nil || !slices.ContainsFunc(refs, branches.mayHave) {
			return "", err
		}
		return e.tipOf(c, branch)
	}
	return func(c *store.Change) (*subject, error) { return e.examineAsking(c, tipOf, hasCommit) }, err
}

func (e *Engine) examineAsking(c *store.Change, tipOf func(*store.Change, string) (gitstate.ID, error), hasCommit func(string) (bool, error)) (*subject, error) {
	s, err := e.examineAt(c, delta.Source{})
	if err != nil {
		return nil, err
	}
	if s.source.Tip, err = tipOf(c, s.branch); err != nil || s.source.Tip != "" || s.branch == e.repo.Branch {
		return s, err
	}
	// The branch was merged and deleted, or never fetched: its last record stands in.
	have, err := hasCommit(c.Seen.Tip)
	s.source.Tip, s.gone = gitstate.ID(c.Seen.Tip), !have
	return s, err
}

// examineAt judges a Change on the given content.
func (e *Engine) examineAt(c *store.Change, source delta.Source) (*subject, error) {
	branch, err := e.store.LocalBranch(c.Key, c.Branch)
	s := &subject{Change: c, e: e, branch: branch, source: source}
	// Appending an event changes c, and must not change what these load.
	entry, previous, earlier := c.Visit.Entry, c.LastRecord, c.Records[c.Step]
	s.entry = sync.OnceValues(func() (*delta.Snapshot, error) { return e.store.Snapshot(entry) })
	s.previous = sync.OnceValues(func() (*store.Record, error) { return e.store.Record(previous) })
	s.earlier = sync.OnceValues(func() (*store.Record, error) { return e.store.Record(earlier) })
	s.content = sync.OnceValue(func() *gitstate.Content { return delta.ContentOf(e.repo, s.source) })
	s.work = sync.OnceValues(s.measure)
	s.outcome = sync.OnceValues(s.sinceEntry)
	return s, err
}

func (s *subject) measure() (*delta.Work, error) {
	scope, err := s.scope()
	if err != nil {
		return nil, err
	}
	if !s.gone {
		return delta.Measure(s.e.repo, scope, s.source, s.content())
	}
	seen, err := s.seen()
	if err != nil {
		return nil, err
	}
	return delta.FromSnapshot(s.e.repo, seen, cmp.Or(scope.Bases...)), nil
}

func (s *subject) seen() (*delta.Snapshot, error) {
	if s.Seen.Snapshot == s.Visit.Entry.Snapshot {
		return s.entry()
	}
	return s.e.store.Snapshot(s.Seen)
}

// onBase reports whether the Change lives on its base branch.
func (s *subject) onBase() bool { return s.Base == s.Branch }

func (s *subject) scope() (delta.Scope, error) {
	scope := delta.Scope{
		Bases: s.bases, BaseNames: []string{s.Base, s.Trunk}, Floor: slices.Compact(store.IDs(slices.Concat(s.Seen.Floor, s.Visit.Entry.Floor)...)),
		Branch: s.branch, OnBase: s.onBase(), Starter: s.Started.Actor, Last: s.seen, Noted: s.noted, Claimed: s.claimed,
		NotesRef: store.NotesRef, Memo: s.e.store.Memo,
	}
	var err error
	if scope.Bases == nil {
		scope.Bases, err = s.e.baseTips(s.branch, s.onBase(), scope.BaseNames...)
	}
	return scope, err
}

// baseTips resolves every local and remote-tracking copy of the base branches.
// The default branch counts too, as a stacked Change lands on it once its parent
// has been merged. A Change's own local branch is never its base.
func (e *Engine) baseTips(branch string, onBase bool, bases ...string) ([]gitstate.ID, error) {
	var refs []string
	for _, base := range bases {
		if base == "" || base == branch && !onBase {
			continue
		}
		copies, err := e.repo.BranchRefs(base)
		if err != nil {
			return nil, err
		}
		refs = append(refs, copies...)
	}
	tips, err := e.repo.Commits(slices.DeleteFunc(refs, func(ref string) bool { return ref == gitstate.BranchPrefix+branch })...)
	return slices.DeleteFunc(tips, func(id gitstate.ID) bool { return id == "" }), err
}

func (s *subject) noted(commits []gitstate.ID) (map[gitstate.ID]bool, error) {
	notes, err := s.e.store.Notes(commits)
	ours := make(map[gitstate.ID]bool, len(notes))
	for commit, lines := range notes {
		ours[commit] = slices.ContainsFunc(lines, func(note store.Note) bool { return note.ID == s.ID })
	}
	return ours, err
}

// workAndEntry returns the work as it is judged, and as the open visit found it.
func (s *subject) workAndEntry() (*delta.Work, *delta.Snapshot, error) {
	work, err := s.work()
	if err != nil {
		return nil, nil, err
	}
	entry, err := s.entry()
	return work, entry, err
}

func (s *subject) sinceEntry() (delta.Outcome, error) {
	s.measured.Store(true)
	work, entry, err := s.workAndEntry()
	if err != nil {
		return delta.Outcome{}, err
	}
	return work.Since(entry)
}

// files returns the judged content.
func (s *subject) files() (*gitstate.Content, error) {
	if !s.gone {
		return s.content(), nil
	}
	work, err := s.work()
	if err != nil {
		return nil, err
	}
	return work.Content, nil
}

// label marks the open visit's commits.
func (s *subject) label() delta.Label { return delta.Label{Visit: s.Visit.Number, Step: s.Visit.Step} }

// commits lists the own commits, each with its visit.
func (s *subject) commits() ([]delta.Commit, error) {
	work, entry, err := s.workAndEntry()
	if err != nil {
		return nil, err
	}
	return work.Labelled(entry, s.label()), nil
}

// snapshot records the work as it is judged.
func (s *subject) snapshot() (*delta.Snapshot, error) {
	work, entry, err := s.workAndEntry()
	if err != nil {
		return nil, err
	}
	return work.Snapshot(entry, s.label())
}

// differences lists where the work no longer agrees with a stored snapshot.
func (s *subject) differences(mark change.Mark) ([]delta.File, error) {
	work, err := s.work()
	if err != nil {
		return nil, err
	}
	snapshot, err := s.e.store.Snapshot(mark)
	if err != nil {
		return nil, err
	}
	return work.Differences(snapshot)
}

// examineActive finds an active Change and judges it at its branch's tip.
func (e *Engine) examineActive(name string) (*subject, error) {
	c, err := e.findActive(name)
	if err != nil {
		return nil, err
	}
	return e.examine(c)
}

// examineNamed is [Engine.examineActive] for a Change that may have ended.
func (e *Engine) examineNamed(name string) (*subject, error) {
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	return e.examine(c)
}
