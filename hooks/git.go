// Package hooks owns the protocols by which git, hook managers and agent hosts
// call git tenon. It imports engine, and decides nothing about a Change itself.
package hooks

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// ReadPush reads what a pre-push hook is told. git gives the remote as an
// argument and the refs on stdin. pre-commit and prek give neither, and show only
// the first ref, in variables.
func ReadPush(e *engine.Engine, args []string, stdin io.Reader, getenv func(string) string) (engine.Push, error) {
	if len(args) == 0 && cmp.Or(getenv("PRE_COMMIT"), getenv("PRE_COMMIT_REMOTE_NAME"), getenv("PRE_COMMIT_TO_REF")) != "" {
		return managedPush(e.Repo(), getenv)
	}
	refs, err := ParsePushLines(stdin)
	return engine.Push{Remote: cmp.Or(args...), Refs: refs}, err
}

// ParsePushLines reads git's lines: local ref, its id, remote ref, its id.
func ParsePushLines(input io.Reader) ([]engine.PushedRef, error) {
	var refs []engine.PushedRef
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		line := strings.TrimSuffix(lines.Text(), "\r")
		if line == "" {
			continue
		}
		// The first field is the revision as the user wrote it, which may hold spaces.
		fields := strings.Split(line, " ")
		n := len(fields)
		if n < 4 || !gitstate.ID(fields[n-3]).Valid() || !gitstate.ID(fields[n-1]).Valid() {
			return nil, fault.New("invalid-input", "cannot read the pre-push line %q", text.Cut(line, 200)).
				WithHint("the hook needs git's own arguments and standard input")
		}
		refs = append(refs, engine.PushedRef{
			Local: strings.Join(fields[:n-3], " "), New: gitstate.ParseID(fields[n-3]),
			Remote: fields[n-2], Old: gitstate.ParseID(fields[n-1]),
		})
	}
	return refs, lines.Err()
}

// managedPush makes the most of a hook manager's variables. The from and to refs
// are unset when the push starts at a root commit, and all are under `run`.
func managedPush(repo *gitstate.Repo, getenv func(string) string) (engine.Push, error) {
	local := cmp.Or(getenv("PRE_COMMIT_LOCAL_BRANCH"), "HEAD")
	ids, err := repo.Commits(cmp.Or(getenv("PRE_COMMIT_TO_REF"), local))
	ref := engine.PushedRef{Local: local, Remote: getenv("PRE_COMMIT_REMOTE_BRANCH"), New: ids[0]}
	if from := gitstate.ID(getenv("PRE_COMMIT_FROM_REF")); from.Valid() {
		ref.Old = from
	}
	return engine.Push{Remote: getenv("PRE_COMMIT_REMOTE_NAME"), Refs: []engine.PushedRef{ref}}, err
}
