package engine

import (
	"io/fs"
	"slices"

	"git-tenon/engine/chain"
	"git-tenon/engine/command"
	"git-tenon/engine/guard"
	"git-tenon/engine/project"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// namedCommands gathers the commands of every file that names any. A broken file runs
// nothing, so it is told of and passed over.
func (e *Engine) namedCommands(told *notices) ([]command.Command, error) {
	plans, err := e.workflowPlans(told)
	if err != nil {
		return nil, err
	}
	changes, err := e.activeChanges(told)
	if err != nil {
		return nil, err
	}
	listed := map[*workflow.Plan]bool{}
	for _, c := range changes {
		if !listed[c.Plan] {
			listed[c.Plan], plans = true, append(plans, c.Plan)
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
	add(e.branchChainCommands(changes, told))
	add(e.testCommands(plans))
	add(e.briefCommands())
	return named, nil
}

// activeChanges loads those that can be read, and tells of the others.
func (e *Engine) activeChanges(told *notices) ([]*store.Change, error) {
	rows, err := e.store.ActiveRows()
	if err != nil {
		return nil, err
	}
	changes, err := e.store.LoadRows(rows, map[string]*workflow.Plan{})
	if err != nil {
		return nil, err
	}
	for i, c := range changes {
		if c == nil {
			changes[i], err = e.store.Load(rows[i].Key)
			told.add(nil, err)
		}
	}
	return slices.DeleteFunc(changes, func(c *store.Change) bool { return c == nil }), nil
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

// branchChainCommands covers the Chains that the Changes' guards and automations
// start, as each one's branch has them.
func (e *Engine) branchChainCommands(changes []*store.Change, told *notices) ([]command.Command, error) {
	examine, err := e.examiner(changes)
	if err != nil {
		return nil, err
	}
	type version struct {
		plan *workflow.Plan
		tip  gitstate.ID
	}
	read := map[version][]command.Command{}
	var commands []command.Command
	for _, c := range changes {
		s, err := examine(c)
		if told.add(nil, err); err != nil || s.gone {
			continue
		}
		v := version{c.Plan, s.source.Tip}
		if _, done := read[v]; !done {
			if read[v], err = e.startedChainCommands(c.Plan, s.Content()); err != nil {
				return commands, err
			}
		}
		for _, found := range read[v] {
			if !chain.Personal(found.Source) {
				found.Source += " on branch " + s.branch
			}
			commands = append(commands, found)
		}
	}
	return commands, nil
}

// startedChainCommands covers the Chains that a Plan's guards and the files' automations start.
func (e *Engine) startedChainCommands(plan *workflow.Plan, files fs.FS) ([]command.Command, error) {
	agent, err := e.agentCommand()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, step := range plan.Steps {
		for _, spec := range allGuards(&step) {
			if spec.Type == guard.Chain {
				names = append(names, spec.Ref)
			}
		}
	}
	// What is missing or invalid there runs nothing, and the Change's own checks say so.
	if config, err := project.Load(files); err == nil {
		for _, automation := range config.Automations {
			names = append(names, automation.Chain)
		}
	}
	var commands []command.Command
	for _, name := range names {
		if found, err := chainLibrary(files).Load(name); err == nil {
			commands = append(commands, found.Commands(agent)...)
		}
	}
	return commands, nil
}
