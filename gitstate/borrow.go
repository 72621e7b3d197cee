package gitstate

import "strings"

// Borrow lists a remote's refs below dir and fetches their objects, but makes no
// ref for them. remote is a name or an address.
func (r *Repo) Borrow(remote, dir string) ([]Ref, error) {
	git := r.git.asUser()
	out, err := git.run("ls-remote", "--refs", "--end-of-options", remote, dir+"/*")
	if err != nil {
		return nil, err
	}
	var refs []Ref
	var ids []ID
	for _, line := range lines(out) {
		if id, name, _ := strings.Cut(line, "\t"); ID(id).Valid() && strings.HasPrefix(name, dir+"/") {
			refs, ids = append(refs, Ref{Name: name, ID: ID(id)}), append(ids, ID(id))
		}
	}
	if len(ids) > 0 {
		_, err = git.input(idLines(ids)).run("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc",
			"--no-recurse-submodules", "--stdin", "--end-of-options", remote)
	}
	return refs, err
}
