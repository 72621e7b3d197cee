package suite

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// outputFile is a file that a command is about to write. What was there before is
// set aside, so that it can neither be read as this run's nor be lost.
type outputFile struct {
	root *os.Root
	// name is the file's within root, and shown what messages call it.
	name, shown string
}

const asideSuffix = ".tenon-previous"

// expectFile never follows a link out of dir.
func expectFile(dir, name string) (*outputFile, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = root.MkdirAll(path.Dir(name), 0o777)
	case err == nil && info.IsDir():
		err = errors.New("it is a folder")
	case err == nil:
		err = root.Rename(name, name+asideSuffix)
	}
	if err != nil {
		_ = root.Close()
		return nil, fault.New(CodeReport, "cannot make way for %s: %w", text.Path(name), err).WithExit(fault.Blocked)
	}
	return &outputFile{root, name, name}, nil
}

// read hands the file to parse; what says what kind of file it is.
func (f *outputFile) read(what string, parse func(io.Reader) error) *Problem {
	if info, err := f.root.Stat(f.name); err != nil || !info.Mode().IsRegular() {
		return problem(CodeReport, "wrote no %s at %s", what, f.shown)
	}
	file, err := f.root.Open(f.name)
	if err == nil {
		defer file.Close()
		err = parse(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	}
	if err != nil {
		return problem(CodeReport, "wrote a %s that cannot be read (%s): %v", what, f.shown, err)
	}
	return nil
}

// close puts the earlier file back unless the command wrote a new one. It accepts nil.
func (f *outputFile) close() error {
	if f == nil {
		return nil
	}
	defer func() { _ = f.root.Close() }()
	_, err := f.root.Lstat(f.name)
	if err == nil {
		err = f.root.Remove(f.name + asideSuffix)
	} else {
		err = f.root.Rename(f.name+asideSuffix, f.name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
