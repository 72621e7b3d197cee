package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// NameQuestion asks which names of one kind exist, for completing a command line.
type NameQuestion struct {
	// Kind is change, workflow, track, workflow:track, chain, remote, branch or ref;
	// or, within a Change, event, step, field, input or skill.
	Kind string
	// Change and Workflow are the ones meant, if the line says.
	Change, Workflow string
	// Ended asks for ended Changes rather than active ones.
	Ended bool
}

// Names answers a question. What cannot be read has no names.
func (e *Engine) Names(q NameQuestion) []string {
	switch q.Kind {
	case "change":
		which := ActiveChanges
		if q.Ended {
			which = EndedChanges
		}
		changes, _ := e.List(which)
		return pluck(changes, func(s Summary) string { return s.Change })
	case "workflow":
		workflows, _ := ListWorkflows(e.Library())
		return pluck(workflows, func(w WorkflowInfo) string { return w.Name })
	case "track":
		if found, err := e.Library().Find(cmp.Or(q.Workflow, workflow.Default)); err == nil {
			return describe(workflow.Entry{Workflow: found}).Tracks
		}
	case "workflow:track":
		tracks, _, _ := ListTracks(e.Library())
		return pluck(tracks, func(t TrackInfo) string { return strings.TrimSuffix(t.Workflow+":"+t.Plan.Track, ":") })
	case "chain":
		chains, _ := e.ListChains()
		return pluck(chains, func(c ChainInfo) string { return c.Name })
	case "remote":
		config, _ := e.repo.Config()
		return config.Remotes()
	case "branch", "ref":
		refs, _ := e.repo.Refs(gitstate.BranchPrefix)
		return pluck(refs, func(ref gitstate.Ref) string { return strings.TrimPrefix(ref.Name, gitstate.BranchPrefix) })
	case "event", "step", "field", "input", "skill":
		if c, err := e.find(q.Change); err == nil {
			return e.namesWithin(c, q.Kind)
		}
	}
	return nil
}

func (e *Engine) namesWithin(c *store.Change, kind string) []string {
	step := c.CurrentStep()
	switch kind {
	case "event":
		return pluck(c.Plan.Exits(step), func(t workflow.Transition) string { return t.Event })
	case "step":
		return stepIDs(c.Plan)
	case "skill":
		return pluck(slices.Concat(step.Skills, step.Executors), func(s workflow.Skill) string { return s.ID })
	case "field":
		fields := slices.Sorted(maps.Keys(c.Fields))
		for _, spec := range allGuards(step) {
			if spec.Field != "" {
				fields = append(fields, spec.Field)
			}
		}
		return fields
	}
	s, err := e.examine(c)
	if err != nil {
		return nil
	}
	inputs, _ := s.inputs()
	return append(inputPaths(inputs), "all")
}

func stepIDs(plan *workflow.Plan) []string {
	return pluck(plan.Steps, func(step workflow.Step) string { return step.ID })
}

func pluck[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}
