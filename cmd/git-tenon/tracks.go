package main

import (
	"fmt"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/workflow"
)

func tracksCommands() []command {
	return []command{{
		name: "tracks list", summary: "List every Workflow's Tracks", example: "tracks list --json",
		setup: noFlags(consulting(func(c *call, library workflow.Library) ([]engine.TrackInfo, error) {
			tracks, skipped, err := engine.ListTracks(library)
			for _, name := range skipped {
				c.msg.notices(fmt.Sprintf("Workflow %s is invalid and left out: git tenon workflow validate %[1]s", name))
			}
			return tracks, err
		}, showTracks)),
	}, {
		name: "tracks show", args: "[<workflow>:]<track>", summary: "Show one Track", example: "tracks show default:backend",
		setup: noFlags(consulting(func(c *call, library workflow.Library) (engine.TrackInfo, error) {
			return engine.ShowTrack(library, c.args[0])
		}, showTrack)),
	}}
}

func showTracks(c *call, tracks []engine.TrackInfo) {
	rows := [][]string{{"TRACK", "LABEL", "SPEC", "STEPS"}}
	for _, track := range tracks {
		rows = append(rows, []string{planName(track.Workflow, track.Track), track.Label, track.Spec, strings.Join(track.Steps, " → ")})
	}
	c.out.table("", rows)
}

func showTrack(c *call, track engine.TrackInfo) {
	p := c.out
	p.line("%s  %s", p.bold(planName(track.Workflow, track.Track)), track.Label)
	rows := [][]string{
		{"spec", track.Spec},
		{"unattended", fmt.Sprintf("eligible: %t, queued after its spec: %t", track.Automation.Eligible, track.Automation.EnqueueAfterSpec)},
	}
	if route := track.Route; route != nil {
		rows = append(rows, []string{"routing", fmt.Sprintf("priority %d, fallback: %t", route.Priority, route.Fallback)},
			[]string{"keywords", strings.Join(route.Keywords, ", ")}, []string{"exclude", strings.Join(route.Exclude, ", ")})
	} else {
		rows = append(rows, []string{"routing", "none; it can only be named"})
	}
	p.table("  ", rows)
	p.line("")
	p.block("", track.Plan.Text(""))
}
