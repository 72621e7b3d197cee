package yamlfile

import (
	"io"
	"io/fs"
	"os"
)

// The limits of a file and of one text value in it, in bytes.
const (
	MaxSize = 1 << 20
	MaxText = 64 << 10
)

const tooLarge = "the file is over the limit of 1 MiB; shorten or split it"

// ReadFile reads a regular file of at most [MaxSize] bytes. An error from the file
// system is returned as it is, for errors.Is(err, fs.ErrNotExist).
func ReadFile(path string) ([]byte, error) { return ReadFS(disk{}, path, path) }

// ReadFS is [ReadFile] for the file name of fsys, which problems call shown.
func ReadFS(fsys fs.FS, name, shown string) ([]byte, error) {
	refuse := func(message string) error {
		doc := Doc{file: shown, seen: map[Problem]bool{}}
		doc.report(1, 1, message)
		return doc.Err()
	}
	// Opening a named pipe would wait for ever, so look first.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, refuse("this is not a regular file; a text file is needed here")
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(data) > MaxSize {
		return nil, refuse(tooLarge)
	}
	return data, err
}

// disk takes the operating system's paths, which os.DirFS does not.
type disk struct{}

func (disk) Open(path string) (fs.File, error)     { return os.Open(path) }
func (disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }
