package engine

import (
	"os"
	"slices"

	"git-tenon/engine/command"
	"git-tenon/engine/disk"
	"git-tenon/engine/jira"
)

// commandGate returns the gate for this clone, with the user's rules and the working tree's.
func (e *Engine) commandGate() (*command.Gate, error) {
	project, err := e.workFiles()
	if err != nil {
		return nil, err
	}
	rules, warnings, err := command.LoadRules(disk.ConfigDir(), project)
	if err != nil {
		return nil, err
	}
	e.warnOfRules.Do(func() { e.tell(warnings...) })
	gate := &command.Gate{Rules: rules, Store: e.trustStore(), TrustAll: os.Getenv("TENON_TRUST") == "1"}
	gate.Withheld, err = e.repo.LocalEnvVarsSet()
	if e.opts.Runner == "" {
		gate.Asker = e.opts.Asker
	} else {
		// A runner's commands run an agent's code, and what they print goes into logs and prompts.
		gate.Withheld = append(slices.Clip(gate.Withheld), jira.EnvToken)
	}
	return gate, err
}

// commandGate adds the rules of the judged content and of the base branch. As a
// repository's rules only tighten, a Change can add one but not shed one: that takes
// effect once it is merged.
func (s *subject) commandGate() (*command.Gate, error) {
	gate, err := s.e.commandGate()
	if err != nil {
		return nil, err
	}
	content, err := s.wholeContent()
	if err != nil {
		return nil, err
	}
	judged, _, err := command.LoadRules("", content)
	if err != nil {
		return nil, err
	}
	gate.Rules = append(gate.Rules, judged...)
	scope, err := s.scope()
	if err != nil {
		return nil, err
	}
	for _, base := range slices.Compact(slices.Sorted(slices.Values(scope.Bases))) {
		rules, _, err := command.LoadRules("", s.e.repo.ContentOf(base))
		if err != nil && Explain(err).Code != "invalid-file" {
			return nil, err
		} else if err != nil { // refusing would also refuse the commit that mends it
			s.e.tell("the rules at the base commit " + base.Short() + " are invalid, so they do not apply: " + err.Error())
		}
		gate.Rules = append(gate.Rules, rules...)
	}
	return gate, nil
}

func (e *Engine) trustStore() command.Store { return command.NewStore(e.repo.LocalDir()) }

// commandEnv is what every command that runs for a Change is told.
func (s *subject) commandEnv() []string { return changeEnv(s.Name, s.Step) }

func changeEnv(change, step string) []string {
	return []string{"TENON_CHANGE=" + change, "TENON_STEP=" + step}
}

// agentCommand is the user's coding agent, which reads a prompt on stdin, or "".
func (e *Engine) agentCommand() (string, error) {
	config, err := e.repo.Config()
	return config.Get("tenon.agent"), err
}
