package gitstate

import (
	"fmt"
	"strings"
)

// MissingError is an object that should be in the repository and is not.
type MissingError struct{ Name string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("the repository lacks the object %s", e.Name)
}

// Each reads what each revision names, one object at a time. visit must not use r.
func (r *Repo) Each(revs []string, visit func(i int, object Object)) error {
	if err := r.store.await(revs); err != nil {
		return err
	}
	return r.batch.ask("contents", revs, visit)
}

// Read returns what each revision names.
func (r *Repo) Read(revs ...string) ([]Object, error) {
	objects := make([]Object, len(revs))
	return objects, r.Each(revs, func(i int, object Object) { objects[i] = object })
}

// Stat is [Repo.Read] without the data.
func (r *Repo) Stat(revs ...string) ([]Object, error) {
	if err := r.store.await(revs); err != nil {
		return nil, err
	}
	objects := make([]Object, len(revs))
	return objects, r.batch.ask("info", revs, func(i int, object Object) { objects[i] = object })
}

// Blob returns the bytes of a blob that must exist.
func (r *Repo) Blob(id ID) ([]byte, error) {
	object, err := r.require(id, "blob")
	return object.Data, err
}

func (r *Repo) require(id ID, kind string) (Object, error) {
	objects, err := r.Read(string(id))
	if err != nil {
		return Object{}, err
	}
	switch object := objects[0]; {
	case object.ID == "":
		return Object{}, &MissingError{Name: string(id)}
	case object.Type != kind:
		return Object{}, fmt.Errorf("%s is a %s, not a %s", id, object.Type, kind)
	default:
		return object, nil
	}
}

// Commits resolves each revision to a commit, or to "" where there is none.
func (r *Repo) Commits(revs ...string) ([]ID, error) {
	peeled := make([]string, len(revs))
	for i, rev := range revs {
		peeled[i] = rev + "^{commit}"
	}
	objects, err := r.Stat(peeled...)
	ids := make([]ID, len(revs))
	for i, object := range objects {
		ids[i] = object.ID
	}
	return ids, err
}

// Resolve is [Repo.Commits] for one revision.
func (r *Repo) Resolve(rev string) (ID, error) {
	ids, err := r.Commits(rev)
	return ids[0], err
}

// TreeOf returns the tree of a commit. No commit has the empty tree.
func (r *Repo) TreeOf(commit ID) (ID, error) {
	if commit == "" {
		return r.emptyTree(), nil
	}
	objects, err := r.Stat(string(commit) + "^{tree}")
	if err != nil {
		return "", err
	}
	if objects[0].ID == "" {
		return "", &MissingError{Name: string(commit)}
	}
	return objects[0].ID, nil
}

// emptyTree is known to git without being stored.
func (r *Repo) emptyTree() ID {
	if r.sha256 {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

// orEmpty lets "no commit" be compared like any other.
func (r *Repo) orEmpty(treeish ID) string {
	if treeish == "" {
		return string(r.emptyTree())
	}
	return string(treeish)
}

// Strings converts ids to revisions.
func Strings(ids []ID) []string {
	revs := make([]string, len(ids))
	for i, id := range ids {
		revs[i] = string(id)
	}
	return revs
}

func idLines(ids []ID) []byte { return []byte(strings.Join(Strings(ids), "\n") + "\n") }
