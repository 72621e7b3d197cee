package project

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"git-tenon/engine/pattern"
	"git-tenon/engine/workflow"
	"git-tenon/engine/yamlfile"
)

// RequireChangeKey is the one key that concerns a branch with no Change. A file
// without this word need not be parsed there.
const RequireChangeKey = "require_change"

// Policy is what a project demands of the work that it takes in.
type Policy struct {
	RequireChange     []string  `yaml:"require_change" doc:"Branches, as patterns, on which the hooks refuse work that no Change covers."`
	ProtectedBranches []string  `yaml:"protected_branches" doc:"Branches, as patterns, that the server hook verifies besides the default branch."`
	Exempt            []string  `yaml:"exempt" doc:"Paths, as patterns, that may change without a Change."`
	Workflows         []string  `yaml:"workflows" doc:"The Workflows that a Change may follow, each as workflow or workflow:track. Default: all."`
	Plans             []string  `yaml:"plans" doc:"Fingerprints of older Plans that are still accepted."`
	MergeFrom         string    `yaml:"merge_from" doc:"The id of a step from which a Change may be merged before it has finished."`
	RefuseRecorded    []Kind    `yaml:"refuse_recorded" enum:"approval,command,test,reviewer,visit" doc:"The kinds of result that do not pass on the author's word."`
	Approvals         Approvals `yaml:"approvals" doc:"Whose approval opens a review gate."`
}

// Approvals says whose approval counts.
type Approvals struct {
	Approvers         []string `yaml:"approvers" doc:"Email addresses of those who may approve; * stands for any text. Default: anyone."`
	AuthorsMayApprove *bool    `yaml:"authors_may_approve" doc:"Whether an author of the work may approve it. Default: true."`
	AllowedSigners    string   `yaml:"allowed_signers" doc:"The path of an SSH allowed_signers file. Approvals must then be signed."`
	GPGKeys           string   `yaml:"gpg_keys" doc:"The path of a file of armored GPG public keys. Approvals must then be signed."`
}

// Kind is a kind of result that verify reports.
type Kind string

// The kinds.
const (
	Approval Kind = "approval"
	Command  Kind = "command"
	Test     Kind = "test"
	Reviewer Kind = "reviewer"
	Visit    Kind = "visit"
)

func (p *Policy) check(doc *yamlfile.Doc) {
	for _, patterns := range [][]string{p.RequireChange, p.ProtectedBranches, p.Exempt} {
		for i, source := range patterns {
			if err := pattern.Validate(source); err != nil {
				doc.Errorf(&patterns[i], "%s", err)
			} else if strings.Contains(source, "{change}") {
				doc.Errorf(&patterns[i], "{change} has no meaning in the policy; write * in its place")
			}
		}
	}
	for i, plan := range p.Plans {
		if !regexp.MustCompile(`^v[0-9]+:[0-9a-f]+$`).MatchString(plan) {
			doc.Errorf(&p.Plans[i], "%s is no fingerprint; git tenon workflow plan prints a Change's", yamlfile.Quote(plan))
		}
	}
	approvals := &p.Approvals
	for i, approver := range approvals.Approvers {
		if !strings.ContainsAny(approver, "@*") || strings.ContainsAny(approver, "<> ,") {
			doc.Errorf(&approvals.Approvers[i], "%s is no email address; write one as ada@example.com or \"*@example.com\"", yamlfile.Quote(approver))
		}
	}
	// An empty list reads as "none", and must not quietly mean "any".
	for _, list := range []*[]string{&approvals.Approvers, &p.Workflows} {
		if len(*list) == 0 && doc.Has(list) {
			doc.Errorf(list, "this list is empty; name at least one, or leave the key out to allow any")
		}
	}
	for _, path := range []*string{&approvals.AllowedSigners, &approvals.GPGKeys} {
		if doc.Has(path) && (!fs.ValidPath(*path) || *path == ".") {
			doc.Errorf(path, "%s is no path from the repository's root, such as .tenon/allowed_signers", yamlfile.Quote(*path))
		}
	}
}

// Requires reports whether the hooks require a Change on a branch.
func (p *Policy) Requires(branch string) bool {
	return pattern.NewSet(p.RequireChange, "").Match(branch)
}

// Protects reports whether the policy names a branch for the server to verify.
func (p *Policy) Protects(branch string) bool {
	return pattern.NewSet(p.ProtectedBranches, "").Match(branch)
}

// Exempts returns the test for paths that may change without a Change. The files
// that make the rules never may, however wide a pattern is.
func (p *Policy) Exempts() func(path string) bool {
	exempt := pattern.Covering(p.Exempt, "")
	return func(path string) bool {
		return exempt.Match(path) && !p.Reads(path) && !strings.HasPrefix(path, workflow.ProjectDir+"/")
	}
}

// Reads reports whether a file is part of the policy.
func (p *Policy) Reads(path string) bool {
	return path == File || path == p.Approvals.AllowedSigners || path == p.Approvals.GPGKeys
}

// Allows reports whether a Change may follow the Plan's Workflow and Track.
func (p *Policy) Allows(plan *workflow.Plan) bool {
	return len(p.Workflows) == 0 || slices.Contains(p.Workflows, plan.Workflow) || slices.Contains(p.Workflows, plan.Workflow+":"+plan.Track)
}

// MayMergeIn reports whether a Change may be merged while it is in a step.
func (p *Policy) MayMergeIn(plan *workflow.Plan, step *workflow.Step) bool {
	from := plan.Index(p.MergeFrom)
	return plan.IsFinal(step) || from >= 0 && plan.Index(step.ID) >= from
}

// ExcludesAuthors reports whether nobody may approve their own work.
func (a *Approvals) ExcludesAuthors() bool {
	return a.AuthorsMayApprove != nil && !*a.AuthorsMayApprove
}
