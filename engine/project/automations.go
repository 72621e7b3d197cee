package project

import (
	"slices"

	"git-tenon/engine/pattern"
	"git-tenon/engine/yamlfile"
)

// Trigger is what starts an automation.
type Trigger string

// The triggers.
const (
	Enter     Trigger = "enter"
	Leave     Trigger = "leave"
	AfterEdit Trigger = "after-edit"
)

// Automation starts a Chain when something happens.
type Automation struct {
	On    Trigger  `yaml:"on" required:"true" enum:"enter,leave,after-edit" doc:"Entering or leaving a step, or an agent's edit."`
	Chain string   `yaml:"chain" required:"true" doc:"The Chain to run."`
	Step  string   `yaml:"step" doc:"Only in the step with this id."`
	Paths []string `yaml:"paths" doc:"With after-edit: only when an edited file matches one of these."`
	// Line is where the file has it.
	Line int
}

// Occasion is something that happened. Change and Step are empty outside a Change.
type Occasion struct {
	Trigger      Trigger
	Change, Step string
	Edited       []string
}

// Chains names, in order and once each, the Chains that the occasion starts.
func (c *Config) Chains(at Occasion) []string {
	var names []string
	for _, a := range c.Automations {
		if a.On == at.Trigger && (a.Step == "" || a.Step == at.Step) && !slices.Contains(names, a.Chain) &&
			(len(a.Paths) == 0 || slices.ContainsFunc(at.Edited, pattern.NewSet(a.Paths, at.Change).Match)) {
			names = append(names, a.Chain)
		}
	}
	return names
}

func checkAutomations(doc *yamlfile.Doc, automations []Automation) {
	for i := range automations {
		a := &automations[i]
		a.Line = doc.Line(a)
		switch {
		case !doc.Has(&a.Paths) || doc.Failed(&a.On):
		case a.On != AfterEdit:
			doc.KeyErrorf(&a.Paths, "paths goes only with on: after-edit; remove it")
		case len(a.Paths) == 0:
			doc.Errorf(&a.Paths, "paths is empty; list some, or leave it out to mean any file")
		}
		for j := range a.Paths {
			if err := pattern.Validate(a.Paths[j]); err != nil {
				doc.Errorf(&a.Paths[j], "%v", err)
			}
		}
	}
}
