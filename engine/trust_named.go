package engine

import (
	"git-tenon/engine/chain"
	"git-tenon/engine/command"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
)

// namedCommands gathers the commands of every file that names any. A broken file runs
// nothing, so it is told of and passed over.
func (e *Engine) namedCommands(told *notices) ([]command.Command, error) {
	plans, err := e.workflowPlans(told)
	if err != nil {
		return nil, err
	}
	rows, err := e.store.ActiveRows()
	if err != nil {
		return nil, err
	}
	var changes []*store.Change
	for _, row := range rows {
		c, err := e.store.Load(row.Key)
		if told.add(nil, err); err == nil && c != nil {
			changes, plans = append(changes, c), append(plans, c.Plan)
		}
	}
	var named []command.Command
	add := func(commands []command.Command, err error) {
		named = append(named, commands...)
		told.add(nil, err)
	}
	for _, plan := range plans {
		add(guardCommands(plan), nil)
	}
	add(e.chainCommands(told))
	for _, c := range changes {
		add(e.branchChainCommands(c))
	}
	add(e.testCommands(plans))
	add(e.briefCommands())
	return named, nil
}

func (e *Engine) workflowPlans(told *notices) ([]*workflow.Plan, error) {
	tracks, invalid, err := ListTracks(e.Library())
	if err != nil {
		return nil, err
	}
	for _, name := range invalid {
		*told = append(*told, "the Workflow "+name+" is invalid, so its commands are not listed; see git tenon workflow validate")
	}
	var plans []*workflow.Plan
	for _, track := range tracks {
		plans = append(plans, track.Plan)
	}
	return plans, nil
}

func guardCommands(plan *workflow.Plan) []command.Command {
	var commands []command.Command
	for _, step := range plan.Steps {
		for _, spec := range allGuards(&step) {
			if spec.Type == guard.Command {
				commands = append(commands, guardCommand(plan, step.ID, spec.Run))
			}
		}
	}
	return commands
}

// chainCommands covers every Chain of the working tree and the user.
func (e *Engine) chainCommands(told *notices) ([]command.Command, error) {
	library, err := e.Chains()
	if err != nil {
		return nil, err
	}
	agent, err := e.agentCommand()
	if err != nil {
		return nil, err
	}
	entries, err := library.List()
	var commands []command.Command
	for _, entry := range entries {
		if entry.Err != nil {
			*told = append(*told, "the Chain "+entry.Name+" is invalid, so its commands are not listed; see git tenon chain validate")
			continue
		}
		commands = append(commands, entry.Chain.Commands(agent)...)
	}
	return commands, err
}

// branchChainCommands covers the Chains that a Change's guards and automations start,
// as its branch has them.
func (e *Engine) branchChainCommands(c *store.Change) ([]command.Command, error) {
	s, err := e.examine(c)
	if err != nil || s.gone {
		return nil, err
	}
	agent, err := e.agentCommand()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, step := range c.Plan.Steps {
		for _, spec := range allGuards(&step) {
			if spec.Type == guard.Chain {
				names = append(names, spec.Ref)
			}
		}
	}
	// What is missing or invalid there runs nothing, and the Change's own checks say so.
	if config, err := project.Load(s.Content()); err == nil {
		for _, automation := range config.Automations {
			names = append(names, automation.Chain)
		}
	}
	var commands []command.Command
	for _, name := range names {
		if found, err := chainLibrary(s.Content()).Load(name); err == nil {
			commands = append(commands, found.Commands(agent)...)
		}
	}
	for i := range commands {
		if !chain.Personal(commands[i].Source) {
			commands[i].Source += " on branch " + s.branch
		}
	}
	return commands, nil
}
