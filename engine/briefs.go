package engine

import (
	"git-tenon/engine/brief"
	"git-tenon/engine/command"
	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
)

// Briefs returns the places in which this clone looks for its Brief.
func (e *Engine) Briefs() brief.Places {
	return brief.Places{Override: e.repo.LocalDir(), Project: e.repo.WorkTree, Global: disk.ConfigDir()}
}

// RenderedBrief is the prompt that an agent would get now.
type RenderedBrief struct {
	Change string `json:"change"`
	Prompt string `json:"prompt"`
}

// RenderBrief renders the prompt for a Change's first turn. It records no reads.
func (e *Engine) RenderBrief(name string) (RenderedBrief, error) {
	b, err := e.Briefs().Resolve()
	if err != nil {
		return RenderedBrief{}, err
	}
	vars, err := e.PromptVars(name)
	if err != nil {
		return RenderedBrief{}, err
	}
	prompt, err := b.Prompt(vars)
	return RenderedBrief{Change: vars.Change.Name, Prompt: prompt}, err
}

// briefCommands lists what the Brief would run.
func (e *Engine) briefCommands() ([]command.Command, error) {
	b, err := e.Briefs().Resolve()
	if fault.Is(err, brief.CodeNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var commands []command.Command
	for _, c := range b.Config.Commands() {
		commands = append(commands, gated(b, c))
	}
	return commands, nil
}

func gated(b *brief.Brief, c brief.Command) command.Command {
	return command.Command{Script: c.Run, Instructions: c.Policies, Source: c.Key + " in " + b.Path}
}

// AdmitBrief passes each of a Brief's commands through the gate. It returns their
// permits by key, and the gate, which also answers an agent's requests.
func (e *Engine) AdmitBrief(b *brief.Brief) (map[string]*command.Permit, *command.Gate, error) {
	gate, err := e.commandGate()
	if err != nil {
		return nil, nil, err
	}
	permits := map[string]*command.Permit{}
	var refused error
	for _, c := range b.Config.Commands() {
		// Going on puts them all on the held list, for one `trust` to settle.
		if permits[c.Key], err = gate.Admit(e.ctx, gated(b, c)); refused == nil {
			refused = err
		}
	}
	return permits, gate, refused
}
