package lines

import (
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/diff"
)

// Side is a file before or after a change. A zero Mode means that it is not there.
type Side struct {
	Name string
	Mode uint32
	Blob string
	Data []byte
}

// Unified writes the change from one side to the other as git diff would.
func Unified(w io.Writer, from, to Side) error {
	return diff.NewUnifiedEncoder(w, diff.DefaultContextLines).Encode(patch{from, to})
}

// patch, file and chunk show two sides to go-git's encoder.
type (
	patch struct{ from, to Side }
	file  struct{ side Side }
	chunk struct {
		operation diff.Operation
		lines     []string
	}
)

func (p patch) FilePatches() []diff.FilePatch { return []diff.FilePatch{p} }
func (p patch) Message() string               { return "" }
func (p patch) IsBinary() bool                { return !IsText(p.from.Data) || !IsText(p.to.Data) }

func (p patch) Files() (from, to diff.File) {
	if p.from.Mode != 0 {
		from = file{p.from}
	}
	if p.to.Mode != 0 {
		to = file{p.to}
	}
	return from, to
}

func (p patch) Chunks() []diff.Chunk {
	if p.IsBinary() {
		return nil
	}
	var chunks []diff.Chunk
	add := func(operation diff.Operation, lines []string) {
		if len(lines) > 0 {
			chunks = append(chunks, chunk{operation, lines})
		}
	}
	edit, at := Compare(string(p.from.Data), string(p.to.Data)), 0
	for _, h := range edit.Hunks {
		add(diff.Equal, edit.Old[at:h.Span[0]])
		add(diff.Delete, edit.Old[h.Span[0]:h.Span[1]])
		add(diff.Add, h.Added)
		at = h.Span[1]
	}
	add(diff.Equal, edit.Old[at:])
	return chunks
}

func (f file) Hash() plumbing.Hash     { return plumbing.NewHash(f.side.Blob) }
func (f file) Mode() filemode.FileMode { return filemode.FileMode(f.side.Mode) }
func (f file) Path() string            { return f.side.Name }

func (c chunk) Content() string      { return strings.Join(c.lines, "") }
func (c chunk) Type() diff.Operation { return c.operation }
