package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

const reinstall = "git tenon install"

// Inspect says whether each hook runs. It reads a few small files and writes none.
func Inspect(site Site) (Report, error) {
	site = site.resolved()
	_, installed, err := site.readRecord()
	if err != nil {
		return Report{}, failure(err)
	}
	report := Report{Installed: installed}
	for _, name := range site.names() {
		sl, err := readSlot(site.HooksDir, name)
		if err != nil {
			return Report{}, failure(err)
		}
		report.Hooks = append(report.Hooks, site.diagnose(sl, installed))
	}
	return report, nil
}

func (s Site) diagnose(sl slot, installed bool) Hook {
	if sl.seat.owner == tenon {
		return s.diagnoseShim(sl)
	}
	if path := s.wiring(sl.entry, sl.name); path != "" {
		if partial(sl.entry, sl.name) {
			return Hook{sl.name, path, Partial, "pre-commit and prek show their hooks only the first ref of a push", reinstall}
		}
		return Hook{sl.name, path, Running, "called from " + text.Path(path), ""}
	}
	if path := s.wiring(sl.seat, sl.name); path != "" {
		return Hook{sl.name, path, Running, "called from " + text.Path(path), ""}
	}
	if hook, ok := s.needsUser(sl, Options{}); ok {
		return hook
	}
	hook := Hook{sl.name, sl.entry.path, Displaced, "", reinstall}
	switch {
	case !installed:
		hook.State, hook.Detail = Missing, "not installed"
	case sl.entry.owner == lefthook:
		hook.Detail = "lefthook replaced it, and will again whenever its configuration changes; to prevent that, " + lineToAdd(sl)
	case sl.seat.owner == nobody:
		hook.Detail = "it was removed"
	default:
		hook.Detail = "another hook replaced it"
	}
	return hook
}

// partial reports whether a script, though it runs git tenon, withholds git's input.
func partial(sc script, name string) bool { return sc.owner == framework && name == "pre-push" }

func (s Site) diagnoseShim(sl slot) Hook {
	hook := Hook{Name: sl.name, Path: sl.seat.path, State: Broken, Hint: reinstall}
	if !s.private(sl.dir) {
		hook.Hint += " --shared"
	}
	binary := recordedBinary(sl.seat.text)
	switch info, err := os.Stat(binary); {
	case !sl.seat.runs:
		hook.Detail = "it is not executable, so git skips it"
	case err != nil || !executable(info):
		hook.Detail = text.Path(binary) + " is gone, so the hook blocks wherever git-tenon is not on PATH"
	default:
		hook.State, hook.Hint = Running, ""
		if sl.kept.runs {
			hook.Detail = "after the hook that was there first, now " + text.Path(sl.kept.path)
		}
	}
	return hook
}

// needsUser returns the finding for a hook whose place we must not take.
func (s Site) needsUser(sl slot, opts Options) (Hook, bool) {
	hook := Hook{Name: sl.name, Path: sl.entry.path, State: Manual, Hint: lineToAdd(sl)}
	cause := "the hooks folder is a link to"
	if s.HooksPath != "" {
		cause = fmt.Sprintf("core.hooksPath (%s) names", s.HooksPathScope)
	}
	switch info, err := os.Stat(sl.dir); {
	case err == nil && !info.IsDir():
		hook.Detail = fmt.Sprintf("%s %s, which is no folder, so git runs no hook", cause, text.Path(sl.dir))
		hook.Hint = "git config --show-origin core.hooksPath"
	case !opts.Shared && !s.private(sl.dir):
		hook.Detail = fmt.Sprintf("%s %s, which may be tracked or shared; `%s --shared` writes there anyway",
			cause, text.Path(sl.dir), reinstall)
	case s.entangled(sl):
		hook.Detail = "it shares its file with another hook through a link, so it cannot be moved aside"
	default:
		return Hook{}, false
	}
	return hook, true
}

// entangled reports whether taking a hook's place would break a link between it
// and another hook. A link survives only when both of its ends move, and they do
// when it leads from one of our hooks to an earlier one.
func (s Site) entangled(sl slot) bool {
	names := s.names()
	if target, err := os.Readlink(sl.seat.path); err == nil && slices.Contains(names, filepath.Clean(target)) {
		if _, err := os.Lstat(filepath.Join(sl.dir+keptSuffix, target)); err != nil {
			return true
		}
	}
	entries, _ := os.ReadDir(sl.dir) // a folder that is not there yet has no links
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		target, err := os.Readlink(filepath.Join(sl.dir, entry.Name()))
		return err == nil && (target == sl.seat.path || filepath.Join(sl.dir, target) == sl.seat.path) &&
			slices.Index(names, entry.Name()) < slices.Index(names, sl.name)
	})
}

func failure(err error) error {
	return fault.New("hooks", "cannot reach the git hooks: %w", err).
		WithHint("check that file's owner and permissions, then try again")
}
