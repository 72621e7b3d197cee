package engine

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
	"git-tenon/gitstate"
)

// Explain gives any error a code, an exit status and, where there is one, a way on.
func Explain(err error) *fault.Error {
	if known := explainOurs(err); known != nil {
		return known
	}
	_, fromGit := errors.AsType[*gitstate.Error](err)
	switch message := err.Error(); {
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS),
		strings.Contains(message, "Permission denied"), strings.Contains(message, "insufficient permission"):
		return fault.New("permission", "no permission to write or read: %w", err).WithHint("check who owns that path, and its mode")
	case errors.Is(err, syscall.ENOSPC), strings.Contains(message, "No space left"):
		return fault.New("disk-full", "%w", err).WithHint("free some space and run the command again")
	case fromGit:
		// Asking for the version costs a process, so readers ask only once git has failed.
		if _, err := gitstate.Version(); explainOurs(err) != nil {
			return explainOurs(err)
		}
		return fault.New(codeGitFailed, "%w", err).WithHint("mend what git reports and run the command again; git tenon doctor checks the set-up")
	}
	return fault.New("failed", "%w", err)
}

func explainOurs(err error) *fault.Error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		if known.Code == codeInvalidFile && known.Hint == "" {
			return new(*known).WithHint(invalidFileHint)
		}
		return known
	}
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		return fault.New("blocked", "%w", blocked).WithHint("%s", blocked.Blockers[0].Hint).WithExit(fault.Blocked)
	}
	if _, ok := errors.AsType[*yamlfile.Error](err); ok {
		return fault.New(codeInvalidFile, "%w", err).WithHint(invalidFileHint)
	}
	if _, ok := errors.AsType[*gitstate.TooOldError](err); ok {
		return fault.New("git-too-old", "%w", err).WithHint("upgrade git")
	}
	if locked, ok := errors.AsType[*gitstate.LockedRefError](err); ok {
		return fault.New("ref-locked", "%w", err).WithHint("if no git is running: rm %s", text.Shell(locked.Path))
	}
	if _, ok := errors.AsType[*gitstate.MissingError](err); ok {
		return fault.New("missing-object", "%w", err).WithHint("fetch it with git fetch and git tenon sync, or look for damage with git tenon fsck")
	}
	if unknown, ok := errors.AsType[*delta.UnknownError](err); ok {
		return unknownAttribution(unknown)
	}
	switch {
	case errors.Is(err, delta.ErrShallow):
		return fault.New(codeAttribution, "attribution is unknown: %w", err).WithHint("git fetch --unshallow").WithExit(fault.Blocked)
	case errors.Is(err, gitstate.ErrNotRepository):
		return fault.New("not-a-repository", "this folder is not a git repository, nor inside one").WithHint("cd into one, or make one with git init")
	case errors.Is(err, gitstate.ErrNoGit):
		return fault.New("no-git", "%w", err).WithHint("install git 2.38 or later")
	case errors.Is(err, gitstate.ErrNoIdentity):
		return fault.New("no-identity", "no git identity: %w, and every event names its author", err).
			WithHint(`git config --global user.name "Your Name" && git config --global user.email you@example.com`)
	}
	return nil
}

const (
	codeAttribution = "attribution-unknown"
	codeGitFailed   = "git-failed"
	codeInvalidFile = "invalid-file"
	invalidFileHint = "correct the file where the message says"
)

func unknownAttribution(unknown *delta.UnknownError) *fault.Error {
	err := fault.New(codeAttribution, "%w", unknown).WithExit(fault.Blocked)
	if len(unknown.Commits) == 0 {
		return err.WithHint("say which commits are its own: git tenon task adopt <range>")
	}
	return err.WithHint("say which are: git tenon task adopt <range>; for all of them leave the range out, and for none give HEAD..HEAD")
}
