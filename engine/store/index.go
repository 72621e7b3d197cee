package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-tenon/engine/change"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Unreadable is the status of a Change whose state this program cannot read.
const Unreadable change.Status = "unreadable"

// Row is what the index keeps of a Change.
type Row struct {
	Key              string
	Tip              gitstate.ID
	ID, Name, Branch string
	Status           change.Status
	Workflow, Track  string
	Step             string
	// Started is in RFC 3339 and UTC, so that it sorts.
	Started string
	// Seen is the commit at which the work was last recorded.
	Seen gitstate.ID
	// Queue is when the Change was queued, written as Started is, or [GivenUp], or empty.
	Queue string
}

// GivenUp marks a Change that a runner has handed back. It sorts after every time.
const GivenUp = "given-up"

func queueOf(queue change.Queue) string {
	switch {
	case queue.Queued:
		return queue.Since.Time.UTC().Format(time.RFC3339)
	case queue.Failure != "":
		return GivenUp
	}
	return ""
}

func rowOf(state *change.State, tip gitstate.ID) Row {
	return Row{
		Key: state.Key, Tip: tip, ID: state.ID, Name: state.Name, Branch: state.Branch, Status: state.Status,
		Workflow: state.Workflow, Track: state.Track, Step: state.Step, Started: state.Started.Time.UTC().Format(time.RFC3339),
		Seen:  gitstate.ID(state.Seen.Tip),
		Queue: queueOf(state.Queue),
	}
}

// line has a tab on both sides of every field, so that one search finds any of them.
func (r Row) line() string {
	line := "\t"
	for _, field := range []string{r.Key, string(r.Tip), r.ID, r.Name, r.Branch, string(r.Status), r.Workflow, r.Track, r.Step, r.Started, string(r.Seen), r.Queue} {
		line += text.Line(field) + "\t"
	}
	return line + "\n"
}

func parseRow(line string) (Row, bool) {
	var f [13]string
	if strings.Count(line, "\t") != len(f) {
		return Row{}, false
	}
	for i := range f {
		f[i], line, _ = strings.Cut(line, "\t")
	}
	return Row{f[1], gitstate.ID(f[2]), f[3], f[4], f[5], change.Status(f[6]), f[7], f[8], f[9], f[10], gitstate.ID(f[11]), f[12]}, true
}

// index is a line for each Change. It is a cache of the refs, kept in one local
// file under a stamp that tells when they may have moved without us.
type index string

const indexFile = "index"

func (x index) rows() []Row {
	var rows []Row
	for line := range strings.Lines(string(x)) {
		if row, ok := parseRow(line); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// having parses only the lines in which some field is exactly value.
func (x index) having(value string) []Row {
	var rows []Row
	for rest := string(x); ; {
		at := strings.Index(rest, "\t"+text.Line(value)+"\t")
		if at < 0 {
			return rows
		}
		var line string
		line, rest, _ = strings.Cut(rest[strings.LastIndexByte(rest[:at], '\n')+1:], "\n")
		if row, ok := parseRow(line); ok {
			rows = append(rows, row)
		}
	}
}

// with returns the index with these Changes' lines replaced or added.
func (x index) with(changes map[string]*Change) index {
	var out strings.Builder
	out.Grow(len(x))
	for line := range strings.Lines(string(x)) {
		if key, _, _ := strings.Cut(line[1:], "\t"); changes[key] == nil {
			out.WriteString(line)
		}
	}
	for _, c := range changes {
		out.WriteString(rowOf(c.State, c.Tip).line())
	}
	return index(out.String())
}

// index returns an up-to-date index, with what `git fetch` has brought.
func (s *Store) index() (index, error) {
	fetched, err := s.fetched("")
	if err != nil {
		return "", err
	}
	x, err := s.indexOfRefs()
	if len(fetched) > 0 {
		x = x.with(fetched)
	}
	return x, err
}

func (s *Store) indexOfRefs() (index, error) {
	x, fresh := s.readIndex()
	if fresh {
		return x, nil
	}
	stamp := s.repo.RefsStamp(ChangesDir)
	if last := s.refreshed.Load(); last != nil && last.stamp == stamp {
		return last.index, nil
	}
	x, err := s.refresh(x)
	if err != nil {
		return "", err
	}
	if s.refreshed.Store(&stampedIndex{x, stamp}); s.KeepIndex {
		_ = s.saveIndex(x, stamp) // the next reader will refresh it again
	}
	return x, nil
}

type stampedIndex struct {
	index
	stamp string
}

func (s *Store) readIndex() (x index, fresh bool) {
	stamp, body, _ := strings.Cut(s.repo.ReadCache(indexFile), "\n")
	body, whole := strings.CutSuffix(body, indexEnd)
	return index(body), whole && stamp == s.repo.RefsStamp(ChangesDir)
}

// indexEnd shows that a crash did not cut the file short.
const indexEnd = "end 3\n"

func (s *Store) saveIndex(x index, stamp string) error {
	return s.repo.WriteLocal(indexFile, slices.Concat([]byte(stamp+"\n"), []byte(x), []byte(indexEnd)))
}

// Reindex makes the index anew from the refs.
func (s *Store) Reindex() error {
	stamp := s.repo.RefsStamp(ChangesDir)
	x, err := s.refresh("")
	if err != nil {
		return err
	}
	return s.saveIndex(x, stamp)
}

// refresh reads the state of each Change whose ref is not where old has it.
func (s *Store) refresh(old index) (index, error) {
	refs, err := s.repo.Refs(ChangesDir)
	if err != nil {
		return "", err
	}
	known := map[string]string{}
	for line := range strings.Lines(string(old)) {
		if row, ok := parseRow(line); ok && row.Status != Unreadable {
			known[row.Key+string(row.Tip)] = line
		}
	}
	var out strings.Builder
	var moved []Row
	var revs []string
	for _, ref := range refs {
		key := strings.TrimPrefix(ref.Name, ChangesDir+"/")
		if line, ok := known[key+string(ref.ID)]; ok {
			out.WriteString(line)
		} else {
			moved, revs = append(moved, Row{Key: key, Tip: ref.ID}), append(revs, fileAt(ref.ID, formatFile), fileAt(ref.ID, stateFile))
		}
	}
	var formatErr error
	err = s.repo.Each(revs, func(i int, file gitstate.Object) {
		ref := moved[i/2]
		if i%2 == 0 {
			formatErr = checkFormat(ref.Key, file.Data)
			return
		}
		// Whatever can be read of a bad state lets its Change be found, and its fault be told.
		state, err := change.DecodeState(file.Data)
		row := rowOf(state, ref.Tip)
		if formatErr != nil || err != nil || state.Key != ref.Key {
			name := ref.Key[:max(strings.LastIndexByte(ref.Key, '-'), 0)]
			row.Key, row.Name, row.Status = ref.Key, cmp.Or(row.Name, name, ref.Key), Unreadable
		}
		out.WriteString(row.line())
	})
	return index(out.String()), err
}
