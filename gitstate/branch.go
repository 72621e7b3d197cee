package gitstate

import (
	"slices"
	"strings"
)

// BranchRefs lists the refs that may hold a branch: the local one, then each remote's.
func (r *Repo) BranchRefs(branch string) ([]string, error) {
	config, err := r.Config()
	refs := []string{BranchPrefix + branch}
	for _, remote := range config.Remotes() {
		refs = append(refs, TrackingRef(remote, branch))
	}
	return refs, err
}

// BranchTips resolves [Repo.BranchRefs], leaving out those that do not exist.
func (r *Repo) BranchTips(branch string) ([]ID, error) {
	refs, err := r.BranchRefs(branch)
	if err != nil {
		return nil, err
	}
	tips, err := r.Commits(refs...)
	return slices.DeleteFunc(tips, func(id ID) bool { return id == "" }), err
}

// BranchNamed returns the branch that a user means by rev, be it a local or a
// remote-tracking one, or "" if rev is no branch.
func (r *Repo) BranchNamed(rev string) (string, error) {
	config, err := r.Config()
	if err != nil {
		return "", err
	}
	full, err := r.git.line("rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", rev)
	if exitedWith(err, 1) {
		if tips, err := r.BranchTips(rev); err != nil || len(tips) == 0 {
			return "", err
		}
		return rev, nil
	} else if err != nil {
		return "", err
	}
	for _, remote := range config.Remotes() {
		if branch, ok := strings.CutPrefix(full, TrackingRef(remote, "")); ok {
			return branch, nil
		}
	}
	if branch, ok := strings.CutPrefix(full, BranchPrefix); ok {
		return branch, nil
	}
	return "", nil
}

// DefaultBranch returns the branch that work is merged into: the one that a
// remote's HEAD names, else the first usual name that exists, else "".
func (r *Repo) DefaultBranch() (string, error) {
	config, err := r.Config()
	if err != nil {
		return "", err
	}
	var candidates []string
	for _, remote := range config.Remotes() {
		target, err := r.git.line("symbolic-ref", "--quiet", TrackingRef(remote, "HEAD"))
		if err != nil && !exitedWith(err, 1) {
			return "", err
		}
		candidates = append(candidates, strings.TrimPrefix(target, TrackingRef(remote, "")))
	}
	if r.Bare {
		candidates = append(candidates, r.Branch)
	}
	for _, name := range append(candidates, config.Get("init.defaultbranch"), "main", "master", "trunk") {
		if name == "" {
			continue
		}
		if tips, err := r.BranchTips(name); err != nil || len(tips) > 0 {
			return name, err
		}
	}
	return "", nil
}

// BranchesSharing names the branches, local or remote-tracking, that contain any
// commit of the range. Given names, it may pass over all other branches.
func (r *Repo) BranchesSharing(commits Range, among ...string) ([]string, error) {
	inside := map[ID]bool{}
	args := []string{"for-each-ref", "--format=%(refname)"}
	for _, commit := range commits.Commits {
		if !slices.ContainsFunc(commit.Parents, func(id ID) bool { return inside[id] }) {
			args = append(args, "--contains="+string(commit.ID))
		}
		inside[commit.ID] = true
	}
	if len(among) == 0 {
		args = append(args, "refs/heads", "refs/remotes")
	}
	for _, name := range among {
		args = append(args, BranchPrefix+name, TrackingRef("*", name))
	}
	out, err := r.git.run(args...)
	var names []string
	for _, ref := range lines(out) {
		name, local := strings.CutPrefix(ref, BranchPrefix)
		if !local {
			_, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		names = append(names, name)
	}
	return names, err
}
