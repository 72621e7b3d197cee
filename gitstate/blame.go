package gitstate

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrNoLine means that a file is shorter than the line that was asked for.
var ErrNoLine = errors.New("the file has no such line")

// LastChange returns the newest commit beneath tip that changed path, or "".
func (r *Repo) LastChange(tip ID, path string) (ID, error) {
	id, err := r.git.line("rev-list", "--max-count=1", string(tip), "--", path)
	return ID(id), err
}

// Blame returns the commit that wrote a line of a file, and the file's name in
// that commit. The file is the working tree's, or else HEAD's, and the commit ""
// for a line that is not committed.
func (r *Repo) Blame(path string, line int) (commit ID, was string, err error) {
	args := []string{"blame", "--porcelain", "--no-textconv", fmt.Sprintf("-L%d,%[1]d", line)}
	out, err := r.git.run(append(args, "--", path)...)
	if says(err, "Cannot lstat") {
		out, err = r.git.run(append(args, "HEAD", "--", path)...)
	}
	if says(err, "has only") {
		return "", "", ErrNoLine
	} else if err != nil {
		return "", "", err
	}
	id, _, _ := strings.Cut(string(out), " ")
	_, was, _ = strings.Cut(string(out), "\nfilename ")
	if was, _, _ = strings.Cut(was, "\n"); strings.HasPrefix(was, `"`) {
		was, err = strconv.Unquote(was)
	}
	return ParseID(id), was, err
}
