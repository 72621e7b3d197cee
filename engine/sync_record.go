package engine

import (
	"errors"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// weighedFile lists the pairs of branch tip and record that sync has found no reason
// to record, or has recorded. Weighing each once keeps stale branches from costing
// anything, and two clones from recording over each other for ever.
const weighedFile = "weighed"

// recordMoved brings the state up to date with what only this clone knows: branches
// that have moved or been renamed, and a Journal edited by hand. It reports whether
// it may have written.
func (x *exchange) recordMoved() (wrote bool, err error) {
	rows, err := x.store.ActiveRows()
	if err != nil {
		return false, err
	}
	renames, err := x.store.Renames()
	if err != nil {
		return false, err
	}
	rows = slices.DeleteFunc(rows, func(row store.Row) bool {
		return row.Status == store.Unreadable || !x.covers(row.Key) || x.held[row.Key]
	})
	tips, err := x.branchTips(rows, renames)
	if err != nil {
		return false, err
	}
	before := x.repo.ReadCache(weighedFile)
	weighed := before
	for _, row := range rows {
		branch := renames.Local(row.Key, row.Branch)
		tip := tips[branch]
		pair := row.ID + " " + string(tip) + " " + string(row.Seen) + "\n"
		moved := tip != "" && tip != row.Seen && !strings.Contains(before, pair)
		if !moved && branch == row.Branch && branch != x.repo.Branch {
			continue
		}
		c, err := x.store.Load(row.Key)
		if err != nil {
			return wrote, err
		}
		if c == nil || !moved && branch == row.Branch && !c.Journal.IsOpen() {
			continue
		}
		switch err := x.record(c, tip, moved); {
		case errors.Is(err, gitstate.ErrNoIdentity), isUnknown(err):
			x.report.Notices = append(x.report.Notices, "the work of "+c.Name+" was not recorded: "+Explain(err).Message)
		case err != nil:
			return wrote, err
		case moved:
			weighed += pair
		}
		wrote = true
	}
	if weighed == before {
		return wrote, nil
	}
	const limit = 256 << 10
	return wrote, x.repo.WriteLocal(weighedFile, []byte(weighed[max(len(weighed)-limit, 0):]))
}

// branchTips resolves the rows' local branches: a few by name, and many by listing.
func (e *Engine) branchTips(rows []store.Row, renames store.Renames) (map[string]gitstate.ID, error) {
	tips := map[string]gitstate.ID{}
	if len(rows) > 20 {
		refs, err := e.repo.Refs(gitstate.BranchPrefix)
		for _, ref := range refs {
			tips[strings.TrimPrefix(ref.Name, gitstate.BranchPrefix)] = ref.ID
		}
		return tips, err
	}
	for _, row := range rows {
		branch := renames.Local(row.Key, row.Branch)
		tip, err := e.repo.Resolve(gitstate.BranchPrefix + branch)
		if tips[branch] = tip; err != nil {
			return nil, err
		}
	}
	return tips, nil
}

func (e *Engine) record(c *store.Change, tip gitstate.ID, moved bool) error {
	_, err := e.update(c, func(tx *store.Tx, c *store.Change) error {
		// On a shared branch, only the author's clone can tell the Change's commits from others'.
		if !moved || !c.IsActive() || c.Base == c.Branch && c.Started.Actor != tx.Stamp().Actor {
			return nil
		}
		s, err := e.examine(c)
		if err != nil {
			return err
		}
		s.source.Tip = tip
		if ahead, err := e.isAheadOfRecord(s.branch, tip, gitstate.ID(c.Seen.Tip)); !ahead {
			return err
		}
		snapshot, err := s.snapshot()
		if err != nil {
			return err
		}
		if err := s.note(tx, snapshot.Commits); err != nil {
			return err
		}
		work, err := tx.Mark(snapshot)
		if err != nil {
			return err
		}
		return tx.Append(c, &change.Record{Work: work})
	})
	return err
}

// isAheadOfRecord reports whether a branch has gone on from the recorded commit, or
// was rewritten from it. One that is behind it, or never had it, has no news.
func (e *Engine) isAheadOfRecord(branch string, tip, seen gitstate.ID) (bool, error) {
	if seen == "" {
		return true, nil
	}
	if have, err := e.hasCommit(string(seen)); !have || tip == seen {
		return false, err
	}
	newest, err := e.repo.Newest([]gitstate.ID{tip, seen})
	if err != nil || len(newest) == 1 {
		return slices.Contains(newest, tip), err
	}
	reflog, err := e.repo.Reflog(branch)
	held := make([]gitstate.ID, len(reflog))
	for i, entry := range reflog {
		held[i] = entry.ID
	}
	if err != nil {
		return false, err
	}
	missed, err := e.repo.Range([]gitstate.ID{seen}, held)
	return err == nil && len(missed.Commits) == 0, err
}

// requireCurrentCopy keeps a reviewer from approving a local branch that the
// remote's has left behind.
func (e *Engine) requireCurrentCopy(c *store.Change, remote string) error {
	s, err := e.examine(c)
	if err != nil {
		return err
	}
	theirs, err := e.repo.Resolve(gitstate.TrackingRef(remote, c.Branch))
	if err != nil || theirs == "" || s.gone || s.source.Tip == "" {
		return err
	}
	if current, err := e.repo.IsAncestor(theirs, s.source.Tip); current || err != nil {
		return err
	}
	return fault.New("branch-behind", "your branch %s lacks commits that %s has, so approving it would approve older work", s.branch, remote).
		WithHint("bring it up to date, or delete it: git switch %s && git pull --ff-only", text.Shell(s.branch)).WithExit(fault.Refused)
}
