package engine

import (
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/workflow"
)

// TrackRef names a Track. Track is nil for a flat Workflow.
type TrackRef struct {
	Workflow string  `json:"workflow"`
	Track    *string `json:"track"`
}

// RouteCandidate is a Track that suits a request, with the number of its keywords found.
type RouteCandidate struct {
	TrackRef
	Score int `json:"score"`
}

// Routed is [workflow.Routing] as it is reported.
type Routed struct {
	Selected    *TrackRef        `json:"selected"`
	NeedsChoice bool             `json:"needs_choice"`
	Candidates  []RouteCandidate `json:"candidates"`
	// Invalid names the Workflows that were left out for their errors.
	Invalid []string `json:"invalid"`
}

// Route finds the Tracks that suit a request, best first.
func Route(library workflow.Library, request string) (*Routed, error) {
	if strings.TrimSpace(request) == "" {
		return nil, fault.New("usage", "the request is empty").WithHint("say what is to be done: git tenon route 'Fix a typo'")
	}
	entries, err := library.All()
	if err != nil {
		return nil, err
	}
	routed := &Routed{Candidates: []RouteCandidate{}, Invalid: []string{}}
	var valid []*workflow.Workflow
	for _, entry := range entries {
		switch {
		case entry.Err == nil:
			valid = append(valid, entry.Workflow)
		case entry.Name == workflow.Default: // without it, any answer would mislead
			return nil, entry.Err
		default:
			routed.Invalid = append(routed.Invalid, entry.Name)
		}
	}
	routing := workflow.Choose(request, valid)
	for _, c := range routing.Candidates {
		routed.Candidates = append(routed.Candidates, RouteCandidate{TrackRef{c.Workflow, nullable(c.Track)}, c.Score})
	}
	if routed.NeedsChoice = routing.NeedsChoice; routing.Selected != nil {
		routed.Selected = &routed.Candidates[0].TrackRef
	}
	return routed, nil
}
