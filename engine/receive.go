package engine

import (
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Reception is a server's answer to a push.
type Reception struct {
	OK       bool    `json:"ok"`
	Blockers []Unmet `json:"blockers"`
	// Refused has the refs that stand in the way, each with its reasons.
	Refused []RefusedRef `json:"refused"`
}

// RefusedRef is a ref that a server does not move.
type RefusedRef struct {
	Ref      string  `json:"ref"`
	Blockers []Unmet `json:"blockers"`
}

// Exit is the exit status that the answer deserves.
func (r *Reception) Exit() fault.Exit { return (&Verification{OK: r.OK, Blockers: r.Blockers}).Exit() }

func (r *Reception) refuse(ref string, findings []Unmet) {
	if len(findings) > 0 {
		r.OK, r.Blockers, r.Refused = false, append(r.Blockers, findings...), append(r.Refused, RefusedRef{Ref: ref, Blockers: findings})
	}
}

// Receive judges a push on the server, before any ref has moved. State must go
// forward and refold; a protected branch must pass verify, with the state of this
// same push and under the policy that the branch had before it.
func (e *Engine) Receive(updates []gitstate.RefUpdate) (*Reception, error) {
	answer := &Reception{OK: true, Blockers: []Unmet{}, Refused: []RefusedRef{}}
	pushed := map[string]gitstate.ID{}
	for _, update := range updates {
		if update.Name != store.NotesRef && !strings.HasPrefix(update.Name, "refs/tenon/") {
			continue
		}
		refusal, err := e.receiveState(update, pushed)
		if err != nil {
			return nil, err
		}
		answer.refuse(update.Name, findingsOf(refusal))
	}
	for _, update := range updates {
		if branch, ok := strings.CutPrefix(update.Name, gitstate.BranchPrefix); ok {
			findings, err := e.receiveBranch(branch, update, pushed)
			if err != nil {
				return nil, err
			}
			answer.refuse(update.Name, findings)
		}
	}
	return answer, nil
}

// receiveState adds a Change's new tip to pushed, unless it refuses it.
func (e *Engine) receiveState(update gitstate.RefUpdate, pushed map[string]gitstate.ID) (*fault.Error, error) {
	if forward, err := e.goesForward(update); err != nil {
		return nil, err
	} else if !forward {
		return fault.New("state-rewritten", "this would rewrite or delete recorded history").
			WithHint("state only moves forward; join yours with the server's: git tenon sync"), nil
	}
	if !strings.HasPrefix(update.Name, store.ChangesDir+"/") {
		return nil, nil
	}
	key := keyOf(update.Name)
	_, _, err := e.store.Refold(key, update.New, store.IDs(string(update.Old))...)
	if fault.Is(err, store.CodeDamaged) || fault.Is(err, store.CodeTooNew) {
		return explainOurs(err), nil
	}
	pushed[key] = update.New
	return nil, err
}

func (e *Engine) goesForward(update gitstate.RefUpdate) (bool, error) {
	if update.New == "" {
		return false, nil
	}
	if commit, err := e.repo.Resolve(string(update.New)); err != nil || commit != update.New || update.Old == "" {
		return commit == update.New, err
	}
	return e.repo.IsAncestor(update.Old, update.New)
}

func (e *Engine) receiveBranch(branch string, update gitstate.RefUpdate, pushed map[string]gitstate.ID) ([]Unmet, error) {
	trunk, err := e.repo.DefaultBranch()
	if err != nil {
		return nil, err
	}
	if refusal, err := e.requireSureTrunk(trunk, branch, update); refusal != nil || err != nil || trunk == "" {
		return findingsOf(refusal), err // the first push has nothing to be measured against
	}
	v := &verifier{e: e, base: update.Old, head: update.New}
	if branch != trunk {
		tip, err := e.repo.Resolve(gitstate.BranchPrefix + trunk)
		if err != nil {
			return nil, err
		}
		if v.rules, err = e.rulesOfBase(tip); err != nil || !v.rules.Protects(branch) {
			return nil, err
		}
		if v.base == "" {
			v.base = tip
		}
	}
	// Going back would also bring back an older policy, with nothing to verify.
	if forward, err := e.goesForward(update); err != nil {
		return nil, err
	} else if !forward {
		return findingsOf(fault.New("protected-branch", "branch %s is protected, and this would rewrite or delete its history", branch).
			WithHint("build on it instead: git pull --rebase origin %s", text.Shell(branch))), nil
	}
	if v.rules, err = e.rulesOfBase(v.base); err != nil {
		return nil, err
	}
	if v.states, err = e.localStates(); err != nil {
		return nil, err
	}
	maps.Copy(v.states, pushed)
	report, err := v.run()
	if err != nil {
		return nil, err
	}
	return report.Blockers, nil
}

// requireSureTrunk keeps the gate shut where HEAD names no branch, as after git init
// --bare with another default name. With no default branch nothing would ever be
// verified, and a guessed one could be displaced by pushing a likelier name.
func (e *Engine) requireSureTrunk(trunk, branch string, update gitstate.RefUpdate) (*fault.Error, error) {
	const hint = "name the default branch on the server: git symbolic-ref HEAD refs/heads/%s"
	config, err := e.repo.Config()
	switch {
	case err != nil:
		return nil, err
	case trunk == "" && update.Old != "":
		return cannotVerify("this server has no default branch, as its HEAD names none that exists").WithHint(hint, "<branch>"), nil
	case trunk != "" && trunk != e.repo.Branch && update.Old == "" && slices.Contains(append(usualTrunks(config), e.repo.Branch), branch):
		return fault.New("protected-branch", "branch %s could take the place of %s as the default branch", branch, trunk).WithHint(hint, text.Shell(trunk)), nil
	}
	return nil, nil
}
