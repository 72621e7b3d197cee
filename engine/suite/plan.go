// Package suite owns testing a Change, in three steps: [NewPlan] says which suites a
// level needs, a [Runner] turns each into a [Result], and [Plan.Judge] says what still
// blocks, from stored Results alone. It knows neither git nor a Change's state. It may
// import command, fault, pattern, text and its own sub-packages.
package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/suite/catalog"
	"git-tenon/engine/suite/scenario"
	"git-tenon/engine/text"
)

// Work is what is being tested. Its paths are relative to the repository root.
type Work struct {
	// Content is the judged content. The catalog, test plan and baselines come from it.
	Content fs.FS
	// Change is the Change's name.
	Change string
	// Changed lists every path that the Change added, modified or deleted.
	Changed []string
	// ChangedLines gives the numbers of the added lines by path. It is called only
	// after a suite that measures coverage has run.
	ChangedLines func() (map[string][]int, error)
}

// Plan is what one test level asks of one piece of Work.
type Plan struct {
	Catalog *catalog.Catalog
	// Needs lists the suites that must pass, in the catalog's order.
	Needs []Need

	work    Work
	name    string
	level   catalog.Level
	mapping *scenario.Mapping
	// mappingErr blocks only a level that asks for scenarios.
	mappingErr error
}

// Need is a suite to run.
type Need struct {
	Suite  *catalog.Suite
	Reason string
	// Files are the test files to run; with none, the whole suite runs.
	Files []string
	// Pattern picks cases by name, through select.grep. Such a run satisfies no level.
	Pattern string
}

// NewPlan reads the catalog and applies a level to it. A level other than plan,
// changed and full needs nothing, which serves to run a suite by name.
func NewPlan(level string, work Work) (*Plan, error) {
	c, err := catalog.Load(work.Content)
	if err != nil {
		return nil, err
	}
	p := &Plan{Catalog: c, work: work, name: level, level: c.Level(level), mapping: &scenario.Mapping{}}
	// Any run notes the mapped tests, as a later level may judge the same Result.
	if work.Change != "" && (asksScenarios(p.level) || c.Levels.Changed.Scenarios == "passing" || c.Levels.Full.Scenarios == "passing") {
		if mapping, err := scenario.Load(work.Content, "openspec/changes/"+work.Change); err != nil {
			p.mappingErr = err
		} else {
			p.mapping = mapping
		}
	}
	for i := range c.Suites {
		if need, needed := p.consider(&c.Suites[i]); needed {
			p.Needs = append(p.Needs, need)
		}
	}
	return p, nil
}

func asksScenarios(level catalog.Level) bool {
	return level.Scenarios == "required" || level.Scenarios == "passing"
}

// Named returns one suite, whether or not the level needs it: the whole of it, or
// the cases that match a pattern.
func (p *Plan) Named(id, pattern string) (Need, error) {
	if s := p.Catalog.Suite(id); s != nil && pattern != "" && s.Select.Grep == "" {
		return Need{}, fault.New("usage", "suite %s cannot pick cases by name", id).
			WithHint("give it select.grep, a command with {pattern}, in %s", catalog.Path)
	} else if s != nil {
		return Need{Suite: s, Reason: "it was asked for by name", Pattern: pattern}, nil
	}
	var ids []string
	for _, s := range p.Catalog.Suites {
		ids = append(ids, s.ID)
	}
	return Need{}, fault.New("unknown-suite", "the catalog has no suite %q", id).WithHint("%s", text.Choices(id, ids))
}

// consider gives the reason either way.
func (p *Plan) consider(s *catalog.Suite) (need Need, needed bool) {
	because := func(reason string, needed bool) (Need, bool) { return Need{Suite: s, Reason: reason}, needed }
	class, files := string(s.Kind.Class()), s.Patterns(s.Files, p.work.Change)
	required, ifTouched := s.Kind.In(p.level.Required), s.Kind.In(p.level.Touched)
	switch {
	case s.Kind == catalog.Custom:
		return because("a custom suite runs only by name", false)
	case p.Catalog.Exempts(s.Kind):
		return because("its kind is under not_applicable", false)
	case p.name != catalog.Changed && p.name != catalog.Full:
		return because("nothing has to run in this step", false)
	case p.name == catalog.Full && (required || s.Kind.Class() == catalog.Unit && !ifTouched):
		return because("the level full runs every "+class+" suite", true)
	case p.level.Scenarios == "passing" && slices.ContainsFunc(p.mapping.Tests, func(t scenario.Test) bool { return files.Match(t.File) }):
		return because("the test plan names one of its tests", true)
	case !required && !ifTouched:
		return because("the level "+p.name+" runs no "+class+" suite", false)
	case len(s.Files)+len(s.Covers) == 0:
		return because("it has neither files nor covers, so every Change touches it", true)
	}
	covers := s.Patterns(s.Covers, p.work.Change)
	touched := slices.DeleteFunc(slices.Clone(p.work.Changed), func(name string) bool { return !files.Match(name) && !covers.Match(name) })
	if len(touched) == 0 {
		return because("the Change does not touch it", false)
	}
	need = Need{Suite: s, Reason: "the Change touches " + text.Paths(touched)}
	// Nothing says which tests reach a source file, so only changed tests run alone.
	if p.maySelect(s, touched) && !slices.ContainsFunc(touched, func(name string) bool { return !files.Match(name) || !isFile(p.work.Content, name) }) {
		need.Files = touched
	}
	return need, true
}

// maxSelection is the bytes of file names that fit on any system's command line.
const maxSelection = 24_000

func (p *Plan) maySelect(s *catalog.Suite, files []string) bool {
	return p.name == catalog.Changed && s.Select.Files != "" && s.Benchmark == nil && p.level.Scenarios != "passing" &&
		(s.Coverage.Format == "" || p.level.Coverage == catalog.Floors{}) && len(strings.Join(files, " ")) <= maxSelection
}

func isFile(content fs.FS, name string) bool {
	info, err := fs.Stat(content, name)
	return err == nil && !info.IsDir()
}

func (p *Plan) digestOf(s *catalog.Suite) string {
	return digest(struct {
		Suite    *catalog.Suite    `json:"suite"`
		Services []catalog.Service `json:"services,omitempty"`
		Setup    string            `json:"setup,omitempty"`
	}{s, p.Catalog.ServicesOf(s), p.Catalog.Setup})
}

func digest(definition any) string {
	data, _ := json.Marshal(definition) // strings and finite numbers always encode
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
