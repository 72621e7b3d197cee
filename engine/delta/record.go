package delta

import (
	"cmp"
	"fmt"
	"slices"

	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Labelled lists the own commits. Those that entry knows keep their label, and
// the rest get open.
func (w *Work) Labelled(entry *Snapshot, open Label) []Commit {
	if w.recorded != nil {
		return w.recorded.Commits
	}
	known := Recognise(w.Commits, entry.Commits)
	commits := make([]Commit, len(w.Commits))
	for i, commit := range w.Commits {
		commits[i] = Commit{ID: commit.ID, Key: Key(commit), Label: open}
		if old, ok := known[commit.ID]; ok {
			commits[i].Label = old.Label
			if old.ID == commit.ID {
				commits[i].Shape = old.Shape
			}
		}
	}
	return commits
}

// Identity is the same for two measurements of committed work only if they agree in everything.
func (w *Work) Identity() string {
	return fmt.Sprint(w.source.Tip, w.floor, w.interleaved, w.recorded != nil, gitstate.Range{Commits: w.Commits}.IDs())
}

// Snapshot records the work. entry is the snapshot from when the open visit
// began; what is unchanged since then is not worked out again.
func (w *Work) Snapshot(entry *Snapshot, open Label) (*Snapshot, error) {
	if w.recorded != nil {
		return w.recorded, nil
	}
	commits := w.Labelled(entry, open)
	type result struct {
		by  map[text.RawPath]gitstate.ID
		err error
	}
	shaped := make(chan result, 1)
	go func() {
		by, err := w.shape(commits)
		shaped <- result{by, err}
	}()
	entries, err := w.entries()
	touched := <-shaped
	if err = cmp.Or(err, touched.err); err != nil {
		return nil, err
	}

	entries = slices.Clone(entries)
	var unhashed []*Entry
	for i := range entries {
		e := &entries[i]
		old := find(entry.Entries, e.Path)
		if e.By = touched.by[e.Path]; e.By == "" && old != nil {
			e.By = old.By
		}
		if old != nil && old.Base == e.Base && old.New == e.New {
			e.Lines, e.Spans = old.Lines, old.Spans
		} else {
			unhashed = append(unhashed, e)
		}
	}
	return &Snapshot{Tip: w.source.Tip, Floor: w.floor, Settled: w.settled, Commits: commits, Entries: entries}, w.hash(unhashed)
}

// shape fills in the shapes that are missing, and says which of those commits
// last touched each path.
func (w *Work) shape(commits []Commit) (map[text.RawPath]gitstate.ID, error) {
	var fresh []gitstate.ID
	for _, commit := range commits {
		if commit.Shape == "" {
			fresh = append(fresh, commit.ID)
		}
	}
	changes, err := w.repo.DiffCommits(fresh)
	by := map[text.RawPath]gitstate.ID{}
	for i, commit := range commits {
		if commit.Shape != "" {
			continue
		}
		commits[i].Shape = shapeOf(changes[commit.ID])
		for _, change := range changes[commit.ID] {
			by[text.RawPath(change.Path)] = commit.ID
		}
	}
	return by, err
}

// hash fills in Lines and Spans.
func (w *Work) hash(entries []*Entry) error {
	texts := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return !e.BaseMode.IsRegular() || !e.Mode.IsRegular() })
	pairs := make([][2]gitstate.ID, len(texts))
	for i, e := range texts {
		pairs[i] = [2]gitstate.ID{e.Base, e.New}
	}
	err := EachEdit(w.repo, pairs, func(i int, edit lines.Edit) { texts[i].Lines, texts[i].Spans = edit.Hash(), edit.Spans() })
	for _, e := range texts {
		if err == nil && e.Lines != "" && len(e.earlier) > 0 {
			err = w.hashRuns(e)
		}
	}
	return err
}

// EachEdit compares pairs of blobs, "" standing for no text. It passes over a
// pair of which one is missing, binary or very large.
func EachEdit(repo *gitstate.Repo, pairs [][2]gitstate.ID, visit func(i int, edit lines.Edit)) error {
	var revs []string
	for _, pair := range pairs {
		// Asking twice for the side that exists keeps the answers in pairs.
		revs = append(revs, string(cmp.Or(pair[0], pair[1])), string(cmp.Or(pair[1], pair[0])))
	}
	if len(revs) == 0 {
		return nil
	}
	sizes, err := repo.Stat(revs...)
	if err != nil {
		return err
	}
	fits := func(o gitstate.Object) bool { return o.Type == "blob" && o.Size <= lines.MaxSize }
	var wanted []string
	var index []int
	for i := range pairs {
		if fits(sizes[2*i]) && fits(sizes[2*i+1]) {
			wanted, index = append(wanted, revs[2*i], revs[2*i+1]), append(index, i)
		}
	}
	var sides [2][]byte
	return repo.Each(wanted, func(n int, blob gitstate.Object) {
		i, side := index[n/2], n%2
		if sides[side] = blob.Data; pairs[i][side] == "" {
			sides[side] = nil
		}
		if side == 1 && lines.IsText(sides[0]) && lines.IsText(sides[1]) {
			visit(i, lines.Compare(string(sides[0]), string(sides[1])))
		}
	})
}

// readTexts reads blobs, "" standing for no text. It returns nil if one is missing,
// binary or very large.
func readTexts(repo *gitstate.Repo, blobs ...gitstate.ID) ([]string, error) {
	texts := make([]string, len(blobs))
	for i, blob := range blobs {
		version, have, err := side(repo, "", 0, blob)
		if !have || err != nil || !lines.IsText(version.Data) {
			return nil, err
		}
		texts[i] = string(version.Data)
	}
	return texts, nil
}
