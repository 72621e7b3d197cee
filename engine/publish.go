package engine

import (
	"slices"
	"strings"

	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

const publishSetting = "tenon.publish"

// Publishing is whether state travels with `git push` and `git fetch`.
type Publishing struct {
	Publish bool     `json:"publish"`
	Remotes []string `json:"remotes"`
}

// Publishing says what the user has chosen, and which remotes there are.
func (e *Engine) Publishing() (Publishing, error) {
	config, err := e.repo.Config()
	return Publishing{Publish: config.Bool(publishSetting), Remotes: orEmpty(config.Remotes())}, err
}

// StartPublishing opts in to publishing with each push and receiving with each fetch.
func (e *Engine) StartPublishing() error {
	now, err := e.Publishing()
	if err != nil {
		return err
	}
	if err := e.store.Follow(now.Remotes); err != nil {
		return err
	}
	return e.repo.SetConfig(publishSetting, "true")
}

// StopPublishing takes that back. What has been fetched is received first.
func (e *Engine) StopPublishing() error {
	if err := e.store.TakeFetched(); err != nil {
		return err
	}
	if err := e.store.Unfollow(); err != nil {
		return err
	}
	return e.repo.UnsetConfig(publishSetting)
}

// publishWithPush publishes the pushed branches' Changes, or says that they are unpublished.
func (e *Engine) publishWithPush(push Push, subjects []*subject) ([]string, error) {
	changes, err := e.changesOfPush(push, subjects)
	if err != nil || len(changes) == 0 || push.Remote == "" {
		return nil, err
	}
	x, err := e.exchangeWith(push.Remote, "")
	if err != nil {
		return nil, err
	}
	if now, err := e.Publishing(); err != nil {
		return nil, err
	} else if !now.Publish {
		return x.unpublished(changes)
	}
	for _, c := range changes {
		x.only = append(x.only, c.Key)
	}
	synced, err := x.run()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, sent := range synced.Sent {
		names = append(names, sent.Change)
	}
	if len(names) > 0 {
		synced.Notices = append(synced.Notices, "published "+text.List(names, 5)+" to "+synced.Remote)
	}
	return synced.Notices, synced.Err()
}

// changesOfPush adds to the judged Changes those that have ended on a pushed branch,
// and leaves out any whose ref the push names itself.
func (e *Engine) changesOfPush(push Push, subjects []*subject) ([]*store.Change, error) {
	var changes []*store.Change
	for _, s := range subjects {
		changes = append(changes, s.Change)
	}
	if len(push.Refs) == 0 {
		return e.changeOfIdlePush(push.Remote)
	}
	for _, ref := range push.Refs {
		branch, isBranch := strings.CutPrefix(ref.Remote, gitstate.BranchPrefix)
		if !isBranch || ref.New == "" || slices.ContainsFunc(subjects, func(s *subject) bool { return s.source.Tip == ref.New }) {
			continue
		}
		if c, err := e.store.Current(branch); err != nil {
			return nil, err
		} else if c != nil {
			changes = append(changes, c)
		}
	}
	done := map[string]bool{}
	for _, ref := range push.Refs {
		done[ref.Remote] = true
	}
	return slices.DeleteFunc(changes, func(c *store.Change) bool {
		skip := done[store.Ref(c.Key)]
		done[store.Ref(c.Key)] = true
		return skip
	}), nil
}

// changeOfIdlePush serves a push with no commit to send, as after an approval or a
// step's exit. git then names no ref, so the current branch is taken to be meant,
// if the remote has it as it is.
func (e *Engine) changeOfIdlePush(remote string) ([]*store.Change, error) {
	branch := e.repo.Branch
	theirs := gitstate.TrackingRef(remote, branch)
	if !gitstate.ValidRef(theirs) {
		return nil, nil
	}
	tips, err := e.repo.Commits("HEAD", theirs)
	if err != nil || tips[1] == "" || tips[0] != tips[1] {
		return nil, err
	}
	c, err := e.store.Current(branch)
	if c == nil {
		return nil, err
	}
	return []*store.Change{c}, err
}

// unpublished goes by the tracking refs, and so asks no remote.
func (x *exchange) unpublished(changes []*store.Change) ([]string, error) {
	var names []string
	for _, c := range changes {
		theirs, err := x.repo.Resolve(x.tracking.Ref(c.Key))
		has := false
		if theirs != "" {
			has, err = x.repo.IsAncestor(c.Tip, theirs)
		}
		if err != nil {
			return nil, err
		}
		if !has {
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	command := x.command()
	if len(names) == 1 {
		command = x.command("--change", names[0])
	}
	return []string{"the state of " + text.List(names, 5) + " is not published; to publish it: " + command}, nil
}
