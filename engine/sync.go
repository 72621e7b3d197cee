package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// SyncOptions say with whom to exchange state, and what.
type SyncOptions struct {
	// Remote is a name or an address. It defaults to where the branch is pushed, then origin.
	Remote string
	// Change, if set, is the only one that is published, and the only one for Keep.
	Change string
	// Keep settles conflicts.
	Keep change.Side
}

// Synced reports an exchange of state with a remote.
type Synced struct {
	OK     bool   `json:"ok"`
	Remote string `json:"remote"`
	// Received and Sent are the Changes that moved here and there.
	Received []SyncedChange `json:"received"`
	Sent     []SyncedChange `json:"sent"`
	// Conflicts keep their Changes as they were on both sides. Settled went to a side.
	Conflicts []Conflicted `json:"conflicts"`
	Settled   []Conflicted `json:"settled"`
	// Refused is the remote's state that was not taken, and Rejected what it did not take.
	Refused  []*fault.Error `json:"refused"`
	Rejected *fault.Error   `json:"error,omitempty"`
	Notices  []string       `json:"notices"`
}

// SyncedChange is a Change as a sync left it.
type SyncedChange struct {
	Change string        `json:"change"`
	ID     string        `json:"id"`
	State  change.Status `json:"state"`
	Step   string        `json:"step"`
	// How is new, updated or merged.
	How string `json:"how"`
}

// Conflicted is a Change whose two histories do not combine.
type Conflicted struct {
	Change    string            `json:"change"`
	ID        string            `json:"id"`
	Conflicts []change.Conflict `json:"conflicts"`
	// Next has the commands that settle it.
	Next []string `json:"next"`
}

// Err is the first thing that kept the sync from being whole, or nil.
func (s *Synced) Err() error {
	switch {
	case len(s.Conflicts) > 0:
		first := s.Conflicts[0]
		return fault.New("sync-conflict", "%s conflicts with its state on %s, in %s", first.Change, s.Remote, first.Conflicts[0].What).
			WithHint("see both sides: git tenon sync").WithExit(fault.Refused)
	case len(s.Refused) > 0:
		return s.Refused[0]
	case s.Rejected != nil:
		return s.Rejected
	}
	return nil
}

// Exit is the exit status that the sync deserves.
func (s *Synced) Exit() fault.Exit {
	if err := s.Err(); err != nil {
		return Explain(err).Exit
	}
	return 0
}

// Sync fetches a remote's state, checks and merges it, and pushes ours. What goes
// wrong with one Change is in the report, and does not stop the others.
func (e *Engine) Sync(opts SyncOptions) (*Synced, error) {
	config, err := e.repo.Config()
	if err != nil {
		return nil, err
	}
	// Who pulls from a project and pushes to a fork has not asked to publish in the project.
	pushesTo := cmp.Or(config.Get("branch."+e.repo.Branch+".pushremote"), config.Get("remote.pushdefault"))
	x, err := e.exchangeWith(cmp.Or(opts.Remote, pushesTo), opts.Keep)
	if err != nil {
		return nil, err
	}
	if opts.Change != "" {
		// This clone's own Change is meant, though the remote may have one of its name.
		c, err := e.store.Find(opts.Change)
		if fault.Is(err, "unknown-change") {
			return x.receiveOnly(opts.Change)
		} else if err != nil {
			return nil, err
		}
		x.only = []string{c.Key}
	}
	return x.run()
}

// AcknowledgeAndSync approves a Change that this clone may never have fetched, and
// publishes the approval.
func (e *Engine) AcknowledgeAndSync(opts ReviewOptions, remote string) (*Reviewed, error) {
	if err := RequirePerson("approve"); err != nil {
		return nil, err
	}
	x, err := e.exchangeWith(remote, "")
	if err != nil {
		return nil, err
	}
	synced, err := x.receiveOnly(opts.Change)
	if err == nil {
		err = synced.Err()
	}
	if err != nil {
		return nil, err
	}
	c, err := e.find(opts.Change)
	if err != nil {
		return nil, err
	}
	if !x.named {
		return nil, fault.New("unknown-remote", "fetching the branch of %s needs a remote with a name", c.Name).WithHint("git remote add <name> <address>")
	}
	branches := slices.DeleteFunc([]string{c.Branch, c.Base, c.Trunk}, func(branch string) bool { return branch == "" })
	if err := e.repo.FetchBranches(x.remote, slices.Compact(branches)...); err != nil {
		return nil, x.unreachable(err)
	}
	opts.Change = c.Key
	if err := e.requireCurrentCopy(c, x.remote); err != nil {
		return nil, err
	}
	done, err := e.Acknowledge(opts)
	if err != nil {
		return nil, err
	}
	if synced, err = x.run(); err == nil {
		err = synced.Err()
	}
	if err != nil {
		why := Explain(err)
		x.chosen = true // a plain sync may go to a fork
		return nil, fault.New(why.Code, "the approval is stored in this clone, but not published: %w", err).
			WithHint("%s", x.command("--change", c.Name)).WithExit(why.Exit)
	}
	e.tell("published the approval to " + x.report.Remote)
	return done, nil
}

// chooseRemote checks a remote's name, or picks the one that the branch pulls from.
func (e *Engine) chooseRemote(remote string) (_ string, named bool, _ error) {
	config, err := e.repo.Config()
	if err != nil {
		return "", false, err
	}
	remotes := config.Remotes()
	if remote == "" {
		if remote = config.Get("branch." + e.repo.Branch + ".remote"); slices.Contains(remotes, remote) {
			return remote, true, nil
		}
		if len(remotes) > 0 {
			return remotes[0], true, nil
		}
		return "", false, fault.New("no-remote", "this repository has no remote").WithHint("git remote add origin <address>")
	}
	if slices.Contains(remotes, remote) {
		return remote, true, nil
	}
	// git would take a path from the top of the working tree.
	if _, err := os.Stat(remote); err == nil && !filepath.IsAbs(remote) {
		remote, err = filepath.Abs(remote)
		return remote, false, err
	}
	if !strings.ContainsAny(remote, `/\:`) {
		return "", false, fault.New("unknown-remote", "there is no remote named %q", remote).WithHint("%s", text.Choices(remote, remotes))
	}
	return remote, false, nil
}

// withoutPassword makes an address fit to be printed.
func withoutPassword(remote string) string {
	scheme, rest, isURL := strings.Cut(remote, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndexByte(authority, '@'); isURL && at >= 0 && scheme != "ssh" {
		return fmt.Sprintf("%s://%s", scheme, rest[at+1:])
	}
	return remote
}
