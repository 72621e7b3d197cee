package engine

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/risk"
	"git-tenon/engine/suite"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// AssessOptions name the files that some work would touch, from the repository
// root, and the Track to hold them against: without one, the lightest.
type AssessOptions struct {
	Files           []string
	Workflow, Track string
}

// Assessment says whether work on some files would stay within a Track's limits.
type Assessment struct {
	TrackRef
	Metrics  map[string]float64 `json:"metrics"`
	Exceeded bool               `json:"exceeded"`
	Reasons  []string           `json:"reasons"`
	// Recommendation is a Track that would take the work. It is nil within the
	// limits, and where no Track would.
	Recommendation *TrackRef `json:"recommendation"`
}

// Exit is the exit status that the assessment deserves.
func (a *Assessment) Exit() fault.Exit {
	if a.Exceeded {
		return fault.Refused
	}
	return 0
}

// Assess applies a Track's diff-risk limits to paths alone, before any work is done.
func Assess(library workflow.Library, opts AssessOptions) (*Assessment, error) {
	files := make([]risk.File, len(opts.Files))
	for i, name := range opts.Files {
		if files[i].Path = path.Clean(filepath.ToSlash(name)); !fs.ValidPath(files[i].Path) || files[i].Path == "." {
			return nil, fault.New("usage", "%q is no file's path from the repository root", name).WithHint("write it as git diff --name-only does")
		}
	}
	found, err := library.Find(cmp.Or(opts.Workflow, workflow.Default))
	if err != nil {
		return nil, err
	}
	track, err := limitedTrack(found, opts.Track)
	if err != nil {
		return nil, err
	}
	metrics, _ := risk.Measure(risk.DiffRisk, files)
	a := &Assessment{TrackRef: TrackRef{found.Name, nullable(track.ID)}, Metrics: metrics.Values(), Reasons: []string{}}
	for _, excess := range suite.Exceeded(riskLimits(track), a.Metrics) {
		if reason := explainExcess(excess, metrics); !slices.Contains(a.Reasons, reason) {
			a.Exceeded, a.Reasons = true, append(a.Reasons, reason)
		}
	}
	if !a.Exceeded {
		return a, nil
	}
	if a.Recommendation = heavierTrack(found, a.Metrics, opts.Files); a.Recommendation == nil {
		if found, err = library.Find(workflow.Default); err != nil {
			return nil, err
		}
		a.Recommendation = heavierTrack(found, a.Metrics, opts.Files)
	}
	return a, nil
}

// limitedTrack returns the named Track or, without a name, the lightest, if it has limits.
func limitedTrack(w *workflow.Workflow, id string) (*workflow.Track, error) {
	none := func(name string) error {
		return fault.New("no-risk-thresholds", "%s has no change-risk thresholds", text.Line(name)).
			WithHint("give a step of it a test with direction: diff-risk and pass.metrics, or name another Track with --workflow and --track")
	}
	if id == "" && (w.Name == workflow.Default || len(w.Tracks) > 1) && !w.IsFlat() {
		id = lightestTrack
	}
	track, err := w.Track(id)
	switch {
	case err != nil && id == lightestTrack && !w.IsFlat():
		return nil, none("the Workflow " + w.Name + " has no Track " + id + ", and so")
	case err != nil:
		return nil, err
	case len(riskLimits(track)) == 0:
		return nil, none("the Track " + strings.TrimSuffix(w.Name+":"+track.ID, ":"))
	}
	return track, nil
}

func riskLimits(track *workflow.Track) (limits []suite.Bound) {
	for _, step := range track.Plan.Steps {
		for _, test := range step.Tests {
			if test.Direction == risk.DiffRisk && test.Required {
				limits = append(limits, boundsOf(test)...)
			}
		}
	}
	return limits
}

// heavierTrack routes the paths among the Tracks whose limits they keep. Risky code
// wants testing, so Tracks with the level full come before any others.
func heavierTrack(w *workflow.Workflow, metrics map[string]float64, paths []string) *TrackRef {
	fitting := slices.DeleteFunc(slices.Clone(w.Tracks), func(t workflow.Track) bool { return len(suite.Exceeded(riskLimits(&t), metrics)) > 0 })
	tested := slices.DeleteFunc(slices.Clone(fitting), func(t workflow.Track) bool {
		return !slices.ContainsFunc(t.Plan.Steps, func(step workflow.Step) bool { return step.Test == catalog.Full })
	})
	if len(tested) > 0 {
		fitting = tested
	} else if len(fitting) == 0 {
		return nil
	}
	id := fitting[0].ID
	if routing := workflow.Choose(strings.Join(paths, " "), []*workflow.Workflow{{Name: w.Name, Tracks: fitting}}); len(routing.Candidates) > 0 {
		id = routing.Candidates[0].Track
	}
	return &TrackRef{w.Name, nullable(id)}
}
