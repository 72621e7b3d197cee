package workflow

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/guard"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

const (
	defaultRounds   = 2
	defaultTimeoutS = 900
	buildField      = "build_sha"
)

func (c *compiler) step(to *Step, from *stepYAML) {
	from.refuseRemoved(c.doc)
	carry(c, &to.ID, &from.ID)
	carry(c, &to.MaxRounds, &from.MaxRounds)
	to.Label, to.Gate = cmp.Or(from.Label, from.ID), cmp.Or(from.Gate, GateAuto)
	if c.doc.Failed(&from.Gate) {
		to.MaxRounds = 0 // whether it may have rounds is not known
	}
	to.Prompt, to.Role, to.GateID = strings.TrimRight(from.Prompt, "\n"), from.Role, from.GateID
	if from.Test != "none" {
		to.Test = from.Test
	}
	var earlier []string
	carryEach(c, &to.Skills, &from.Skills, func(to *Skill, from *skillYAML) {
		carry(c, &to.ID, &from.ID)
		if carryList(c, &to.DependsOn, &from.DependsOn); !c.Has(&from.DependsOn) {
			to.DependsOn = slices.Clip(earlier)
		}
		earlier = append(earlier, from.ID)
	})
	carryEach(c, &to.Executors, &from.Agents.Executors, func(to *Skill, from *executorYAML) {
		carry(c, &to.ID, &from.Agent)
		carryList(c, &to.DependsOn, &from.DependsOn)
	})
	carryEach(c, &to.Reviewers, &from.Agents.Reviewers, c.reviewer)
	carryEach(c, &to.Tests, &from.Tests, c.test)
	to.Guards = c.guards(from.Guards, false)
	carryEach(c, &to.Transitions, &from.Transitions, c.transition)
}

func (c *compiler) reviewer(to *Reviewer, from *reviewerYAML) {
	carry(c, &to.Agent, &from.Executor.Agent)
	carryList(c, &to.DependsOn, &from.Executor.DependsOn)
	carryList(c, &to.ReadsTests, &from.ReadsTests)
	to.Required, to.BlockAt, to.Host = from.Required == nil || *from.Required, cmp.Or(from.BlockAt, "high"), from.Host
}

func (c *compiler) test(to *StepTest, from *testYAML) {
	carry(c, &to.ID, &from.ID)
	carry(c, &to.Command, &from.Command)
	carry(c, &to.Cwd, &from.Cwd)
	carry(c, &to.MetricsPath, &from.MetricsPath)
	carry(c, &to.ExitCode, &from.Pass.ExitCode)
	to.Direction, to.Label = from.Direction, from.Label
	to.TimeoutS, to.Required = cmp.Or(from.TimeoutS, defaultTimeoutS), from.Required == nil || *from.Required
	if to.IsProbe() {
		to.Command = "" // so that nobody is asked to trust what never runs
	}
	carryEach(c, &to.Metrics, &from.Pass.Metrics, func(to *MetricBound, from *metricYAML) {
		carry(c, &to.Name, &from.Name)
		carry(c, &to.Min, &from.Min)
		carry(c, &to.Max, &from.Max)
	})
}

func (c *compiler) transition(to *Transition, from *transitionYAML) {
	carry(c, &to.Event, &from.Event)
	carry(c, &to.To, &from.To)
	to.Guards = c.guards(from.Guards, true)
	carryEach(c, &to.Actions, &from.Actions, func(to *Action, from *actionYAML) { carry(c, to, &from.Type) })
}

// guards checks each guard itself, since those of other Tracks never reach the Plan.
func (c *compiler) guards(written []guardYAML, onEdge bool) []guard.Spec {
	var specs []guard.Spec
	for i := 0; i < len(written) && !c.doc.Full(); i++ {
		from, to := &written[i], new(guard.Spec)
		c.origins[to] = from
		carry(c, &to.Type, &from.Type)
		carry(c, &to.Path, &from.Path)
		carryList(c, &to.Paths, &from.Paths)
		carry(c, &to.Field, &from.Field)
		carry(c, &to.Value, &from.Value)
		carryList(c, &to.Values, &from.Values)
		carry(c, &to.N, &from.N)
		carry(c, &to.Run, &from.Run)
		carry(c, &to.TimeoutS, &from.TimeoutS)
		carry(c, &to.Ref, &from.Ref)
		c.check.guard(to)

		to.Enforce = cmp.Or(from.Enforce, guard.DefaultMoment(*to))
		if onEdge {
			to.Enforce = guard.Exit
			if c.Has(&from.Enforce) {
				c.doc.KeyErrorf(&from.Enforce, "an edge's guard holds only when that edge is taken; remove enforce, or move the guard to the step")
			}
		}
		if to.Type == "build-head-unchanged" {
			to.Field = buildField
		}
		if to.Run != "" {
			to.TimeoutS = cmp.Or(to.TimeoutS, defaultTimeoutS)
		}
		if from.When == nil || c.applies(from.When) {
			specs = append(specs, *to)
		}
	}
	return specs
}

// applies settles `when` for the current Track.
func (c *compiler) applies(when *whenYAML) bool {
	only, list := c.Has(&when.TrackIn), &when.TrackNotIn
	if only {
		list = &when.TrackIn
	}
	switch {
	case c.doc.Failed(&when.TrackIn):
	case only == c.Has(&when.TrackNotIn):
		c.Errorf(list, "when takes exactly one of track_in and track_not_in")
	case only && len(*list) == 0:
		c.Errorf(list, "track_in is empty, so the guard would never apply; name a Track, or remove the guard")
	}
	// A guard that is copied between Workflows may name Tracks that this one lacks,
	// but a near miss would silently switch the guard off, or on.
	for i, id := range *list {
		if c.doc.Full() || slices.Contains(c.trackIDs, id) {
			continue
		}
		if meant := text.Nearest(id, c.trackIDs); meant != "" {
			c.Errorf(&(*list)[i], "this Workflow has no Track %s; did you mean %q?", yamlfile.Quote(id), meant)
		}
	}
	return slices.Contains(*list, c.track) == only
}
