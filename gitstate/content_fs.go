package gitstate

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"time"
)

// Open makes Content an [fs.FS]. It follows no symbolic link and enters no
// submodule: those open as files that are not regular.
func (c *Content) Open(name string) (fs.File, error) {
	fail := func(err error) (fs.File, error) { return nil, &fs.PathError{Op: "open", Path: name, Err: err} }
	if !fs.ValidPath(name) {
		return fail(fs.ErrInvalid)
	}
	file := &contentFile{content: c, path: name, entry: TreeEntry{Mode: ModeTree}}
	if name == "." {
		file.path = ""
		return file, nil
	}
	var err error
	if file.entry, err = c.Stat(name); err != nil {
		return fail(err)
	} else if file.entry.Mode == 0 {
		return fail(fs.ErrNotExist)
	}
	return file, nil
}

// contentFile is a file, its own description, and a folder's entry in one.
type contentFile struct {
	content *Content
	path    string
	entry   TreeEntry

	size   int64
	data   *bytes.Reader
	unread []TreeEntry
	listed bool
}

func (f *contentFile) Name() string               { return path.Base(f.path) }
func (f *contentFile) Size() int64                { return f.size }
func (f *contentFile) ModTime() time.Time         { return time.Time{} }
func (f *contentFile) IsDir() bool                { return f.entry.Mode == ModeTree }
func (f *contentFile) Sys() any                   { return nil }
func (f *contentFile) Type() fs.FileMode          { return f.Mode().Type() }
func (f *contentFile) Info() (fs.FileInfo, error) { return f.Stat() }
func (f *contentFile) Close() error               { return nil }

func (f *contentFile) Mode() fs.FileMode {
	switch f.entry.Mode {
	case ModeTree:
		return fs.ModeDir | 0o755
	case ModeExecutable:
		return 0o755
	case ModeSymlink:
		return fs.ModeSymlink | 0o777
	case ModeSubmodule:
		return fs.ModeIrregular
	default:
		return 0o644
	}
}

func (f *contentFile) isBlob() bool { return !f.IsDir() && f.entry.Mode != ModeSubmodule }

func (f *contentFile) Stat() (fs.FileInfo, error) {
	if f.isBlob() {
		objects, err := f.content.repo.Stat(string(f.entry.ID))
		if err != nil {
			return nil, err
		}
		f.size = objects[0].Size
	}
	return f, nil
}

func (f *contentFile) Read(p []byte) (int, error) {
	if !f.isBlob() {
		return 0, &fs.PathError{Op: "read", Path: f.path, Err: fs.ErrInvalid}
	}
	if f.data == nil {
		data, err := f.content.repo.Blob(f.entry.ID)
		if err != nil {
			return 0, err
		}
		f.data = bytes.NewReader(data)
	}
	return f.data.Read(p)
}

func (f *contentFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if !f.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: f.path, Err: fs.ErrInvalid}
	}
	if !f.listed {
		entries, err := f.content.List(f.path)
		if err != nil {
			return nil, err
		}
		f.unread, f.listed = entries, true
	}
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	entries := make([]fs.DirEntry, n)
	for i, entry := range f.unread[:n] {
		entries[i] = &contentFile{content: f.content, path: path.Join(f.path, entry.Name), entry: entry}
	}
	f.unread = f.unread[n:]
	return entries, nil
}
