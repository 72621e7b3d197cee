package afk

import (
	"errors"
	"fmt"

	"git-tenon/engine"
	"git-tenon/engine/agent"
	"git-tenon/engine/brief"
	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/runlog"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// turn has the agent work once and commits what it left. It returns what kept that from being committed.
func (j *job) turn(number int, unmet []engine.Blocker) ([]engine.Blocker, error) {
	vars, err := j.there.PromptVars(j.id)
	if err != nil {
		return nil, err
	}
	vars.Attempt = j.run.Failures
	j.runner.issues.describe(j.change.Queue.Issue, &vars.Issue)
	if len(unmet) > 0 { // these also have what commands and hooks printed
		vars.Blockers = engine.ForAgent(unmet)
	}
	prompt, err := j.Prompt(vars)
	if err != nil {
		return nil, err
	}
	j.run.Turn, j.run.Judged = number, ""
	if err := j.run.Save(); err != nil {
		return nil, err
	}
	j.tell(runlog.Running, fmt.Sprintf("turn %d of at most %d", number, j.Config.Agent.MaxTurns))
	if j.session == nil {
		if j.session, err = j.agent().Start(j.ctx, agent.Workspace{Dir: j.run.Workspace, Env: j.env(), Log: j.run.Log}); err != nil {
			return nil, err
		}
	}
	if len(vars.Inputs) > 0 {
		if _, err := j.there.ReadDocuments(j.id, "all"); err != nil {
			return nil, err
		}
	}
	if err := j.session.Turn(j.ctx, prompt); err != nil {
		return nil, err
	}
	if err := j.openWorkspace(); err != nil {
		return nil, err
	}
	return j.commit(fmt.Sprintf("%s: %s\n\nUnattended work in step %s, turn %d.\n",
		j.change.Name, text.Line(text.Cut(j.change.CurrentStep().Label, 50)), j.change.Step, number))
}

func (j *job) agent() agent.Agent {
	codex := j.Config.Codex
	if permit := j.permits[brief.AgentCommand]; permit != nil {
		return agent.OneShot{Permit: permit, TurnTimeout: codex.TurnTimeout.Duration(), StallTimeout: j.Config.Agent.StallTimeout.Duration()}
	}
	return agent.Codex{
		Permit: j.permits[brief.CodexCommand], Version: j.runner.Version, Approve: agent.ByRules(j.gate),
		ApprovalPolicy: codex.ApprovalPolicy.RawMessage, ThreadSandbox: codex.ThreadSandbox, TurnSandboxPolicy: codex.TurnSandboxPolicy.RawMessage,
		ReadTimeout: codex.ReadTimeout.Duration(), TurnTimeout: codex.TurnTimeout.Duration(), StallTimeout: codex.StallTimeout.Duration(),
	}
}

func (j *job) endSession() {
	if j.session != nil {
		j.session.Close()
		j.session = nil
	}
}

// commit commits the workspace, or says what stands in the way and leaves the files as they are.
func (j *job) commit(message string) ([]engine.Blocker, error) {
	repo := j.there.Repo()
	if astray, err := j.astray(); astray != nil || err != nil {
		return astray, err
	}
	if err := repo.StageAll(); err != nil {
		return j.refusedByGit(err)
	}
	head, err := repo.Resolve("HEAD")
	if err != nil {
		return nil, err
	}
	if staged, err := repo.DiffIndex(head); err != nil || len(staged) == 0 {
		return nil, err
	}
	// The guards hold also in a clone that has not installed the hooks.
	verdicts, err := j.there.CheckCommit()
	var unmet []engine.Blocker
	for _, verdict := range verdicts {
		unmet = append(unmet, verdict.Blockers...)
	}
	if err != nil || len(unmet) > 0 {
		return unmet, err
	}
	return j.refusedByGit(repo.CommitStaged(message, append(j.env(), jira.EnvToken+"=")...))
}

// astray notices a workspace in which a commit would land elsewhere, or would hold conflict markers.
func (j *job) astray() ([]engine.Blocker, error) {
	repo, branch := j.there.Repo(), j.change.LocalBranch
	switch operation, err := repo.Operation(); {
	case err != nil:
		return nil, err
	case operation.Name != "":
		return []engine.Blocker{{Message: "a git " + operation.Name + " is in progress, so nothing was committed", Hint: "finish or abort it"}}, nil
	case repo.Branch != branch:
		return []engine.Blocker{{Message: "the workspace has left branch " + branch + ", so nothing was committed", Hint: "git switch " + text.Shell(branch)}}, nil
	}
	return nil, nil
}

// refusedByGit makes feedback of what git or one of the user's hooks said.
func (j *job) refusedByGit(err error) ([]engine.Blocker, error) {
	refusal, ok := errors.AsType[*gitstate.Error](err)
	if !ok {
		return nil, err
	}
	return []engine.Blocker{{
		Code: "commit-refused", Message: "the commit was refused:\n" + text.Cut(refusal.Error(), 8000),
		Hint: "your files are still there; correct them",
	}}, nil
}

// commitArchive commits the move of a finished Change's OpenSpec documents.
func (j *job) commitArchive() error {
	unmet, err := j.commit("Archive the documents of " + j.change.Name + "\n")
	if len(unmet) > 0 {
		return fault.New(unmet[0].Code, "its archived documents are not committed: %s", unmet[0].Message)
	}
	return err
}
