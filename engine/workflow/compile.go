package workflow

import (
	"cmp"

	"git-tenon/engine/yamlfile"
)

// compiler turns a decoded file into Plans. The rules for a sound Plan are the
// checker's, so the compiler remembers where each value of a Plan was written.
type compiler struct {
	doc      *yamlfile.Doc
	file     *workflowYAML
	trackIDs []string
	// origins leads from a pointer into the current Plan to one into file.
	origins map[any]any
	// track is the id of the Track being compiled.
	track string
	check checker
}

// parse compiles data, which must call itself name unless that is empty.
func parse(path string, data []byte, name string) (*Workflow, error) {
	var file workflowYAML
	c := &compiler{doc: yamlfile.Decode(path, data, &file), file: &file, origins: map[any]any{}}
	c.check = checker{c}
	if name != "" && name != file.Name {
		c.Errorf(&file.Name, "the Workflow is named %s, but its file is named for %q; write name: %s, or rename the file", yamlfile.Quote(file.Name), name, name)
	}
	tracks := c.tracks()
	if err := c.doc.Err(); err != nil {
		return nil, err
	}
	return &Workflow{Name: file.Name, Description: file.Description, Tracks: tracks, Source: Source{Path: path}}, nil
}

func (c *compiler) tracks() []Track {
	file := c.file
	flat, branched := c.Has(&file.Steps), c.Has(&file.Tracks)
	switch {
	case flat && branched:
		c.doc.KeyErrorf(&file.Tracks, "a Workflow has steps or tracks, not both; move the steps into a Track")
	case !flat && !branched && !c.doc.Failed(&file.Tracks):
		c.Errorf(&file.Steps, "the Workflow has neither steps nor tracks; add one of them")
	case branched && len(file.Tracks) == 0:
		c.Errorf(&file.Tracks, "tracks is empty; add a Track with its steps")
	}
	if branched && !flat && file.Route != nil {
		c.doc.KeyErrorf(&file.Route, "only a flat Workflow has a route at the top; move it into a Track")
	}
	for _, entry := range file.Tracks {
		c.trackIDs = append(c.trackIDs, entry.Key)
	}
	var tracks []Track
	if flat {
		plan := c.plan(new(string), &trackYAML{}, &file.Steps)
		tracks = append(tracks, Track{Label: file.Name, Route: c.route(file.Route), Plan: plan})
	}
	for i := 0; i < len(file.Tracks) && !c.doc.Full(); i++ {
		id, track := &file.Tracks[i].Key, &file.Tracks[i].Value
		if *id == "" {
			c.check.name(id, "Track id")
		}
		plan := c.plan(id, track, &track.Steps)
		tracks = append(tracks, Track{ID: *id, Label: plan.Label, Route: c.route(track.Route), Plan: plan})
	}
	return tracks
}

func (c *compiler) plan(id *string, track *trackYAML, steps *[]stepYAML) *Plan {
	clear(c.origins)
	c.track = *id
	plan := &Plan{Label: cmp.Or(track.Label, *id), Spec: SpecNone}
	carry(c, &plan.Workflow, &c.file.Name)
	carry(c, &plan.Track, id)
	if track.Spec == SpecOpenSpec || track.Spec == "" && c.file.OpenSpec {
		plan.Spec = SpecOpenSpec
	}
	plan.Automation = Automation(track.Automation)
	c.origins[&plan.Automation] = &track.Automation.EnqueueAfterSpec
	if c.file.Journal.on {
		plan.Journal = cmp.Or(c.file.Journal.name, c.file.Name)
		c.origins[&plan.Journal] = &c.file.Journal
	}
	carryEach(c, &plan.Steps, steps, c.step)
	for i := 0; i < len(plan.Steps) && len(plan.Steps) <= maxSteps; i++ {
		if step := &plan.Steps[i]; step.MaxRounds == 0 && plan.hasRounds(step) {
			step.MaxRounds = defaultRounds
		}
	}
	c.check.plan(plan)
	return plan
}

func (c *compiler) route(route *Route) *Route {
	if route == nil {
		return nil
	}
	for _, words := range [][]string{route.Keywords, route.Exclude} {
		for i := range words {
			if fold(words[i]) == "" {
				c.Errorf(&words[i], "this keyword is empty; remove it")
			}
		}
	}
	// Reports show an empty list as [], not as null.
	route.Keywords, route.Exclude = append([]string{}, route.Keywords...), append([]string{}, route.Exclude...)
	return route
}

// Errorf reports a problem where a value of the Plan, or of the file, was written.
func (c *compiler) Errorf(value any, format string, args ...any) {
	c.doc.Errorf(cmp.Or(c.origins[value], value), format, args...)
}

// Has reports whether a value of the Plan, or of the file, was written.
func (c *compiler) Has(value any) bool { return c.doc.Has(cmp.Or(c.origins[value], value)) }

// carry copies a value into the Plan.
func carry[T any](c *compiler, to, from *T) {
	*to = *from
	c.origins[to] = from
}

// carryEach compiles a list into the Plan, item by item.
func carryEach[To, From any](c *compiler, to *[]To, from *[]From, compile func(*To, *From)) {
	c.origins[to] = from
	if len(*from) == 0 {
		return
	}
	*to = make([]To, len(*from))
	for i := 0; i < len(*from) && !c.doc.Full(); i++ {
		c.origins[&(*to)[i]] = &(*from)[i]
		compile(&(*to)[i], &(*from)[i])
	}
}

// carryList shares a list with the Plan, so that its items keep their positions.
func carryList(c *compiler, to, from *[]string) {
	if carry(c, to, from); len(*to) == 0 {
		*to = nil
	}
}
