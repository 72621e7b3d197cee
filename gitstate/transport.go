package gitstate

import (
	"errors"
	"slices"
	"strings"
)

// transport runs fetch and push with the user's credentials and helpers, and has
// git answer in the words that we parse.
func (r *Repo) transport() runner { return r.git.asUser().with("LC_ALL=C") }

// Fetch makes the refspecs' destinations mirror a remote, which is a name or an
// address. It touches no other ref, whatever the configuration says.
func (r *Repo) Fetch(remote string, refspecs ...string) error {
	// A partial clone would otherwise come back for each blob.
	return r.fetch(remote, refspecs, "--prune", "--no-filter")
}

// FetchBranches updates the remote-tracking refs of those of the branches that a
// named remote has.
func (r *Repo) FetchBranches(remote string, branches ...string) error {
	// A pattern may match nothing, where a plain name that is missing fails the fetch.
	return r.fetch(remote, each(branches, func(branch string) string {
		return "+" + BranchPrefix + branch + "*:" + TrackingRef(remote, branch) + "*"
	}), "--no-prune")
}

// FetchObjects lists a remote's refs below dir and fetches their objects. It
// writes no ref.
func (r *Repo) FetchObjects(remote, dir string) ([]Ref, error) {
	out, err := r.transport().run("ls-remote", "--refs", "--", remote, dir+"/*")
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for _, line := range lines(out) {
		if id, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(name, dir+"/") {
			refs = append(refs, Ref{Name: name, ID: ID(id)})
		}
	}
	if len(refs) == 0 {
		return nil, nil
	}
	return refs, r.fetch(remote, each(refs, func(ref Ref) string { return string(ref.ID) }), "--no-prune", "--no-filter")
}

func (r *Repo) fetch(remote string, refspecs []string, flags ...string) error {
	_, err := r.transport().input([]byte(strings.Join(refspecs, "\n") + "\n")).run(slices.Concat([]string{
		"fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune-tags", "--no-recurse-submodules",
		"--no-write-fetch-head", "--no-auto-maintenance", "--stdin",
	}, flags, []string{"--", remote})...)
	return r.explainUpdate(err)
}

// Pushed is how a push went.
type Pushed struct {
	// Rejected maps each remote ref that did not move to git's reason.
	Rejected map[string]string
	// Said is what the remote printed.
	Said string
}

// Refspec has a push move a remote's ref forward to a commit.
func Refspec(commit ID, ref string) string { return string(commit) + ":" + ref }

// Push sends refspecs, each of which succeeds or fails by itself. The pre-push
// hook does not run: it is there for code.
func (r *Repo) Push(remote string, refspecs ...string) (Pushed, error) {
	return r.push(r.transport(), remote, refspecs, "--no-verify")
}

// Publish is [Repo.Push] for code: either all refs move or none does, and the
// pre-push hook runs, with env added to what it sees.
func (r *Repo) Publish(remote string, env []string, refspecs ...string) (Pushed, error) {
	return r.push(r.transport().with(env...), remote, refspecs, "--atomic")
}

func (r *Repo) push(git runner, remote string, refspecs []string, flags ...string) (Pushed, error) {
	if err := r.store.flush(); err != nil || len(refspecs) == 0 {
		return Pushed{}, err // without a refspec, git would choose branches
	}
	var settings []string
	if config, err := r.Config(); err != nil {
		return Pushed{}, err
	} else if mirror := "remote." + remote + ".mirror"; config.Bool(mirror) {
		settings = []string{"-c", mirror + "=false"}
	}
	out, err := git.run(slices.Concat(settings, []string{
		"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no",
	}, flags, []string{"--", remote}, refspecs)...)

	pushed := Pushed{Rejected: map[string]string{}}
	for _, line := range lines(out) {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 && fields[0] == "!" {
			_, ref, _ := strings.Cut(fields[1], ":")
			pushed.Rejected[ref] = fields[2]
		}
	}
	if len(pushed.Rejected) == 0 {
		return pushed, err
	}
	pushed.Said = remoteLines(err)
	return pushed, nil
}

func remoteLines(err error) string {
	var said []string
	if failed, ok := errors.AsType[*Error](err); ok {
		for line := range strings.Lines(failed.Stderr) {
			if words, ok := strings.CutPrefix(line, "remote: "); ok {
				said = append(said, strings.TrimSpace(words))
			}
		}
	}
	return strings.Join(said, "\n")
}

func each[T any](list []T, word func(T) string) []string {
	words := make([]string, len(list))
	for i, item := range list {
		words[i] = word(item)
	}
	return words
}
