package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// wantedFile is a file as the folder should have it.
type wantedFile struct {
	name string
	// source sums up what it is made from, so that it is rendered only when that has changed.
	source string
	body   func() (string, error)
}

// wanted lists the folder's files by name. It parses no entry.
func (j *Journal) wanted() ([]wantedFile, error) {
	names, err1 := j.Files()
	texts, err2 := j.texts()
	logs, err3 := j.logTrees()
	notes, err4 := j.storyEntryIDs()
	manifest, err5 := j.manifestSource(logs)
	if err := cmp.Or(err1, err2, err3, err4, err5); err != nil {
		return nil, err
	}
	files := make([]wantedFile, len(names))
	for i, name := range names {
		source := string(texts[name])
		switch key, isStory := storyKey(name); {
		case name == stateFile:
			source = string(j.c.Tip)
		case name == ManifestFile:
			source = manifest
		case name == DecisionsFile:
			source = hash(source, string(logs[Decision]))
		case isStory:
			source = hash(source, string(notes[key]))
		}
		files[i] = wantedFile{name, source, sync.OnceValues(func() (string, error) { return j.Render(name) })}
	}
	return files, nil
}

// manifestSource covers all of the Change but its decisions, which have a file of their own.
func (j *Journal) manifestSource(logs map[Kind]gitstate.ID) (string, error) {
	top, err := j.list("")
	top = slices.DeleteFunc(top, func(entry gitstate.TreeEntry) bool { return entry.Name == logDir })
	state, shown := *j.c.State, maps.Clone(logs)
	state.Journal.Tree = ""
	delete(shown, Decision)
	return hash(string(change.Encode(state)), fmt.Sprint(top, shown)), err
}

// storyEntryIDs strings together the ids of each story's entries.
func (j *Journal) storyEntryIDs() (map[string][]byte, error) {
	chunks, err := j.logs[StoryNote].data()
	ids := map[string][]byte{}
	for _, chunk := range chunks {
		for line := range bytes.Lines(chunk) {
			key := string(idAfter(line, storyField))
			ids[key] = append(ids[key], idAfter(line, idKey)...)
		}
	}
	return ids, err
}
