package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// sources sums up, for each file of the folder, what it is made from, so that a
// file is rendered only when that has changed. It parses no entry.
func (j *Journal) sources() (map[string]string, error) {
	texts, err1 := j.texts()
	logs, err2 := j.logTrees()
	notes, err3 := j.storyEntryIDs()
	manifest, err4 := j.manifestSource(logs)
	sources := make(map[string]string, len(texts)+1)
	for name, text := range texts {
		switch key, isStory := storyKey(name); {
		case name == ManifestFile:
			sources[name] = manifest
		case name == DecisionsFile:
			sources[name] = hash(string(text), string(logs[Decision]))
		case isStory:
			sources[name] = hash(string(text), string(notes[key]))
		default:
			sources[name] = string(text)
		}
	}
	sources[stateFile] = string(j.c.Tip)
	return sources, cmp.Or(err1, err2, err3, err4)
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
