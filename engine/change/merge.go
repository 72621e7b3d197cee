package change

import (
	"cmp"
	"reflect"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/workflow"
)

// JournalPath is where a commit's tree holds the tree that the state names.
const JournalPath = "journal/"

// Side is one of two diverged histories. Ours is a merge's first parent.
type Side string

// The sides.
const (
	Ours   Side = "ours"
	Theirs Side = "theirs"
)

// Conflict is one thing that the two sides changed in ways that do not combine.
type Conflict struct {
	What string `json:"what"`
	// Ours and Theirs say, for people, what each side made of it.
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
	Kept   Side   `json:"kept,omitempty"`
}

// Applied is an event with the states around it. Before a merge is its first parent.
type Applied struct {
	Event
	Before, After *State
}

// Line is one side of a [Divergence].
type Line struct {
	*State
	// Events are those that the other side lacks, each after its ancestors.
	Events []Applied
}

// Divergence is two states of one Change, and those that they both came from.
type Divergence struct {
	Ours, Theirs Line
	Bases        []*State
}

// TreeMerger merges the tree that both sides changed, which takes git.
type TreeMerger func(bases []string, ours, theirs string) (merged string, conflicts []Conflict)

// Join merges the two sides. Conflicts go to keep, or to ours where that is empty.
func (d Divergence) Join(plan *workflow.Plan, keep Side, trees TreeMerger) (*State, []Conflict) {
	j := joiner{plan: plan, keep: keep, trees: trees, ours: d.Ours, theirs: d.Theirs}
	j.ours.State, j.theirs.State = d.Ours.Clone(), d.Theirs.Clone()
	for _, base := range d.Bases {
		j.bases = append(j.bases, base.Clone())
	}
	j.agreeOnProgress()
	j.keepFailures(func(s *State) map[string]TestRun { return s.Tests.Suites })
	j.keepFailures(func(s *State) map[string]TestRun { return s.Tests.Steps })

	bases := make([]reflect.Value, len(j.bases))
	for i, base := range j.bases {
		bases[i] = reflect.ValueOf(*base)
	}
	merged, _ := reflect.TypeAssert[State](j.value("", "", bases, reflect.ValueOf(*j.ours.State), reflect.ValueOf(*j.theirs.State)))
	slices.Sort(merged.Visit.Read)
	merged.forgetWithdrawn()
	for i := range j.conflicts {
		j.conflicts[i].Kept = keep
	}
	return merged.Clone(), j.conflicts
}

// joiner works on copies of the states, which it edits until shape alone decides.
type joiner struct {
	plan         *workflow.Plan
	keep         Side
	trees        TreeMerger
	ours, theirs Line
	bases        []*State
	conflicts    []Conflict
}

func (j *joiner) conflict(what, ours, theirs string) {
	if !slices.ContainsFunc(j.conflicts, func(c Conflict) bool { return c.What == what }) {
		j.conflicts = append(j.conflicts, Conflict{What: what, Ours: text.Cut(ours, 200), Theirs: text.Cut(theirs, 200)})
	}
}

// forgetWithdrawn keeps Reviewed from naming a review that the open visit has lost.
func (s *State) forgetWithdrawn() {
	stands := slices.ContainsFunc(slices.Concat(s.Visit.Requests, s.Visit.Approvals), func(r Review) bool { return r.ID == s.Reviewed.ID })
	if s.Reviewed.Visit == s.Visit.ID && !stands {
		s.Reviewed = Review{}
	}
}

// Merge joins two diverged histories. Its commit has two parents.
type Merge struct {
	// Conflicts were all settled for the same side.
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// Newer is the side with the newer record of the work, where both made one.
	Newer Side `json:"newer,omitempty"`
	// Tree is the result of the [TreeMerger], where one was needed.
	Tree string `json:"tree,omitempty"`
	// Of is read from the graph, and never stored.
	Of *Divergence `json:"-"`
}

// Type implements [Payload].
func (*Merge) Type() string { return "merge" }

// Summary implements [Payload].
func (p *Merge) Summary() string {
	if len(p.Conflicts) == 0 {
		return "Merge"
	}
	return "Merge, keeping " + string(p.Conflicts[0].Kept) + " in " + text.Count(len(p.Conflicts), "conflict")
}

func (p *Merge) apply(f fold) error {
	if p.Of == nil {
		return fault.New("invalid-event", "a merge needs two parents")
	}
	settled := map[string]Side{}
	var keep Side
	for _, conflict := range p.Conflicts {
		keep, settled[conflict.What] = cmp.Or(keep, conflict.Kept), conflict.Kept
	}
	merged, conflicts := p.Of.Join(f.plan, keep, recorded(p.Tree))
	for _, conflict := range conflicts {
		if settled[conflict.What] != keep || keep != Ours && keep != Theirs {
			return fault.New("invalid-event", "the merge does not say which side won %s", conflict.What)
		}
	}
	if *f.State = *merged; p.Newer == Theirs {
		f.Seen = p.Of.Theirs.Seen
	}
	return nil
}

func recorded(tree string) TreeMerger {
	return func([]string, string, string) (string, []Conflict) { return tree, nil }
}
