package engine

import (
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

const (
	filesPerPage  = 100
	mostDocuments = 200
)

// FilePage is part of a [FileSet].
type FilePage struct {
	Files []SetFile `json:"files"`
	// Next is the offset of the next page, or zero after the last.
	Next int `json:"next"`
}

// SetFile is a file with its place in its [FileSet].
type SetFile struct {
	Output
	Index int `json:"index"`
}

// DocumentState is a document that a [Dossier] can show.
type DocumentState struct {
	Path string `json:"path"`
	// Input says that the previous visit handed it over, and Read that it has its receipt.
	Input bool `json:"input"`
	Read  bool `json:"read"`

	blob gitstate.ID
}

func notInDossier() error {
	return fault.New("unknown-file", "the Change has no such file").WithHint("reload the page")
}

// Files returns a page of those files of Sets[set], from offset on, whose paths hold filter.
func (d *Dossier) Files(set, offset int, filter string) (FilePage, error) {
	page := FilePage{Files: []SetFile{}}
	if set < 0 || set >= len(d.Sets) || offset < 0 {
		return page, notInDossier()
	}
	files, filter := d.Sets[set].files, strings.ToLower(filter)
	for i := offset; i < len(files); i++ {
		if !strings.Contains(strings.ToLower(string(files[i].Path)), filter) {
			continue
		}
		if len(page.Files) == filesPerPage {
			page.Next = i
			break
		}
		page.Files = append(page.Files, SetFile{Output: outputs(files[i:i+1], delta.Label{})[0], Index: i})
	}
	return page, nil
}

// FileDiff returns the changes to one file of d.Sets[set].
func (e *Engine) FileDiff(d *Dossier, set, index int) (Patch, error) {
	if set < 0 || set >= len(d.Sets) || index < 0 || index >= len(d.Sets[set].files) {
		return Patch{}, notInDossier()
	}
	file := d.Sets[set].files[index : index+1]
	return e.patch(file, outputs(file, delta.Label{}))
}

func (d *Dossier) listDocuments() {
	d.Documents = []DocumentState{}
	listed := map[string]bool{}
	list := func(document DocumentState) {
		if !listed[document.Path] && len(d.Documents) < mostDocuments {
			listed[document.Path], d.Documents = true, append(d.Documents, document)
		}
	}
	d.Status.Inputs = d.Status.Inputs[:min(len(d.Status.Inputs), mostDocuments)]
	for _, input := range d.Status.Inputs {
		list(DocumentState{Path: input.Path, Input: true, Read: input.Read, blob: input.blob})
	}
	for _, file := range d.documents {
		list(DocumentState{Path: string(file.Path), blob: file.Blob})
	}
}

// ViewDocument returns d.Documents[index]. Unlike [Engine.ReadDocuments] it records nothing.
func (e *Engine) ViewDocument(d *Dossier, index int) (Document, error) {
	if index < 0 || index >= len(d.Documents) || !d.Documents[index].blob.Valid() {
		return Document{}, notInDossier()
	}
	document := d.Documents[index]
	found, err := e.repo.Stat(string(document.blob))
	switch {
	case err != nil:
		return Document{}, err
	case found[0].Type != "blob":
		return Document{}, fault.New("missing-document", "this version of %s is not in this repository", text.Path(document.Path)).
			WithHint("git fetch")
	case found[0].Size > lines.MaxSize:
		return Document{}, fault.New("large-document", "%s is over 2 MiB, which is too large to render", text.Path(document.Path)).
			WithHint("git show %s", document.blob)
	}
	data, err := e.repo.Blob(document.blob)
	return Document{Path: document.Path, Content: string(data)}, err
}
