package engine

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/project"
	"git-tenon/engine/signer"
	"git-tenon/gitstate"
)

// rules are a project's policy as one commit has it, with the keys that it names.
type rules struct {
	project.Policy
	// keys is nil unless approvals must be signed.
	keys *signer.Keys
}

func loadRules(files fs.FS) (*rules, error) {
	config, err := project.Load(files)
	if err != nil {
		return nil, err
	}
	approvals := config.Policy.Approvals
	keys, err := signer.Load(files, approvals.AllowedSigners, approvals.GPGKeys)
	return &rules{Policy: config.Policy, keys: keys}, err
}

// rulesOfBase loads the policy for a gate, which a broken one keeps shut.
func (e *Engine) rulesOfBase(base gitstate.ID) (*rules, error) {
	loaded, err := loadRules(e.repo.ContentOf(base))
	if fault.Is(err, "invalid-file") {
		return nil, fault.New("invalid-file", "the policy of the base, at %s, is invalid\n%w", base.Short(), err).
			WithHint("nothing passes until it is mended there; let that one merge in with verify --exempt, or with the server's hook uninstalled")
	}
	return loaded, err
}

// objectToApprover says why a person may not approve these commits, or is "".
func (r *rules) objectToApprover(actor string, work []gitstate.Commit) string {
	email := signer.Email(actor)
	wrote := func(commit gitstate.Commit) bool {
		return !commit.IsMerge() && strings.EqualFold(commit.Author.Email, email)
	}
	switch {
	case len(r.Approvals.Approvers) > 0 && !signer.Matches(r.Approvals.Approvers, email):
		return "the policy's approvers are " + strings.Join(r.Approvals.Approvers, ", ")
	case r.Approvals.ExcludesAuthors() && slices.ContainsFunc(work, wrote):
		return "the policy does not let an author of the work approve it"
	}
	return ""
}

// objectToSignature says why the commit that holds an approval does not prove who
// gave it, or is "". The policy must name signers.
func (r *rules) objectToSignature(repo *gitstate.Repo, approval gitstate.ID, actor string) (string, error) {
	why, err := r.keys.Objection(repo, approval, signer.Email(actor))
	if errors.Is(err, gitstate.ErrNoSSHKeygen) {
		return "", cannotVerify("%w", err).WithHint("install OpenSSH 8.2 or later")
	}
	return why, err
}
