package engine

import (
	"slices"

	"git-tenon/engine/command"
	"git-tenon/engine/guard"
	"git-tenon/engine/workflow"
)

// namedCommands gathers the commands of every file that names any. A broken file runs
// nothing, so it is told of and passed over.
func (e *Engine) namedCommands(told *notices) ([]command.Command, error) {
	plans, err := e.knownPlans(told)
	if err != nil {
		return nil, err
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
	add(e.testCommands(plans))
	add(e.briefCommands())
	return named, nil
}

// knownPlans lists the Plans of the Workflows, and those frozen in active Changes.
func (e *Engine) knownPlans(told *notices) ([]*workflow.Plan, error) {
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
	rows, err := e.store.ActiveRows()
	for _, row := range rows {
		c, err := e.store.Load(row.Key)
		if told.add(nil, err); err == nil && c != nil {
			plans = append(plans, c.Plan)
		}
	}
	return plans, err
}

func guardCommands(plan *workflow.Plan) []command.Command {
	var commands []command.Command
	for _, step := range plan.Steps {
		specs := slices.Clone(step.Guards)
		for _, edge := range step.Transitions {
			specs = append(specs, edge.Guards...)
		}
		for _, spec := range specs {
			if spec.Type == guard.Command {
				commands = append(commands, guardCommand(plan, step.ID, spec.Run))
			}
		}
	}
	return commands
}

// chainCommands covers the automations and chain guards too, as they only name Chains.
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
