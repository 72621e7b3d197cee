package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"git-tenon/gitstate"
)

// A log is a folder of chunks, each a JSON entry a line and named after its last
// entry. Adding an entry replaces the newest chunk by a longer one under a new
// name. Two clones that both do so remove the same file and add different ones,
// which always merges; the reader drops the lines that it then sees twice.
type log struct {
	j      *Journal
	dir    string
	chunks func() ([]gitstate.TreeEntry, error)
	data   func() ([][]byte, error)
	all    func() ([]*Entry, error)
}

// chunkSize is the size in bytes from which a chunk is left as it is.
const chunkSize = 16 << 10

func newLog(j *Journal, kind Kind) *log {
	l := &log{j: j, dir: path.Join(logDir, string(kind))}
	l.chunks = sync.OnceValues(func() ([]gitstate.TreeEntry, error) {
		trees, err := j.logTrees()
		if err != nil {
			return nil, err
		}
		return j.repo.ReadTree(trees[kind])
	})
	l.data = sync.OnceValues(l.readChunks)
	l.all = sync.OnceValues(func() ([]*Entry, error) { return l.latest(everything, nil) })
	return l
}

func (j *Journal) listLogs() (map[Kind]gitstate.ID, error) {
	entries, err := j.list(logDir)
	trees := map[Kind]gitstate.ID{}
	for _, entry := range entries {
		trees[Kind(entry.Name)] = entry.ID
	}
	return trees, err
}

// Entries returns all entries of a kind, oldest first. The caller must not change them.
func (j *Journal) Entries(kind Kind) ([]*Entry, error) { return j.logs[kind].all() }

// Latest returns the last n entries of a kind, oldest first.
func (j *Journal) Latest(kind Kind, n int) ([]*Entry, error) { return j.logs[kind].latest(n, nil) }

func (l *log) readChunks() ([][]byte, error) {
	chunks, err := l.chunks()
	if err != nil || len(chunks) == 0 {
		return nil, err
	}
	ids := make([]string, len(chunks))
	for i, chunk := range chunks {
		ids[i] = string(chunk.ID)
	}
	blobs, err := l.j.repo.Read(ids...)
	data := make([][]byte, len(blobs))
	for i, blob := range blobs {
		if data[i] = blob.Data; blob.ID == "" && err == nil {
			err = &gitstate.MissingError{Name: ids[i]}
		}
	}
	return data, err
}

// idAfter finds an id in a line without parsing it. Inside a JSON string a quote
// has a backslash before it, so nobody's text can look like the key.
func idAfter(line []byte, key string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(key))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return id
}

const (
	idKey       = `{"id":"`
	storyField  = `,"story":"`
	resolvesKey = `,"resolves":"`
)

// latest reads only as far back as it must, and leaves out the ids in skip.
func (l *log) latest(n int, skip map[string]bool) ([]*Entry, error) {
	chunks, err := l.chunks()
	entries := []*Entry{}
	if err != nil || n == 0 {
		return entries, err
	}
	read := func(i int) ([]byte, error) { return l.j.repo.Blob(chunks[i].ID) }
	if len(skip) > 0 || n == everything { // likely to go far back, so one round trip is cheaper
		all, err := l.data()
		if err != nil {
			return nil, err
		}
		read = func(i int) ([]byte, error) { return all[i], nil }
	}
	for i, chunk := range slices.Backward(chunks) {
		if len(entries) >= n {
			if entries = inOrder(entries); len(entries) >= n && chunk.Name < chunkName(entries[len(entries)-n]) {
				break
			}
		}
		data, err := read(i)
		if err != nil {
			return nil, err
		}
		if entries, err = l.decode(entries, data, n, skip); err != nil {
			return nil, err
		}
	}
	return last(inOrder(entries), n), nil
}

// decode adds the last n entries of a chunk whose ids are not in skip.
func (l *log) decode(entries []*Entry, chunk []byte, n int, skip map[string]bool) ([]*Entry, error) {
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(chunk)), func(line []byte) bool { return skip[string(idAfter(line, idKey))] })
	for _, line := range last(lines, n) {
		entry := &Entry{}
		// Every write decodes whole logs, which this does in under half the time of encoding/json.
		if err := jsonv2.Unmarshal(line, entry); err != nil {
			return nil, l.j.damaged("cannot read an entry in " + l.dir + ": " + err.Error())
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func inOrder(entries []*Entry) []*Entry {
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.ID, b.ID)) })
	return slices.CompactFunc(entries, func(a, b *Entry) bool { return a.ID == b.ID })
}

func last[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

func chunkName(last *Entry) string { return fmt.Sprintf("%09d-%s.jsonl", last.Number, last.ID) }

// add numbers the entries and returns the edits of the Journal's tree that store them.
func (l *log) add(entries []*Entry) (edits []gitstate.TreeEntry, err error) {
	chunks, err := l.chunks()
	if err != nil {
		return nil, err
	}
	var chunk bytes.Buffer
	number := 0
	if len(chunks) > 0 {
		newest := chunks[len(chunks)-1]
		if _, err := fmt.Sscanf(newest.Name, "%d-", &number); err != nil {
			return nil, l.j.damaged("it has a stray file in " + l.dir)
		}
		data, err := l.j.repo.Blob(newest.ID)
		if err != nil {
			return nil, err
		}
		if len(data) < chunkSize {
			chunk.Write(data)
			edits = append(edits, gitstate.TreeEntry{Name: path.Join(l.dir, newest.Name)})
		}
	}
	encoder := json.NewEncoder(&chunk)
	encoder.SetEscapeHTML(false)
	for i, entry := range entries {
		entry.Number = number + i + 1
		if err := encoder.Encode(entry); err != nil {
			return nil, err
		}
		if chunk.Len() < chunkSize && i < len(entries)-1 {
			continue
		}
		blob, err := l.j.repo.WriteBlob(chunk.Bytes())
		if err != nil {
			return nil, err
		}
		edits = append(edits, gitstate.TreeEntry{Name: path.Join(l.dir, chunkName(entry)), Mode: gitstate.ModeFile, ID: blob})
		chunk.Reset()
	}
	return edits, nil
}
