package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/disk"
	"git-tenon/engine/text"
)

// Uninstall takes our hooks out of every folder that this clone put them in and
// gives back the hooks that they replaced. A hook that the report still shows as
// OK is called from a file of the user's, which is never edited.
func Uninstall(site Site) (Report, error) {
	site = site.resolved()
	dirs, _, err := site.readRecord()
	if err != nil {
		return Report{}, failure(err)
	}
	// core.hooksPath may have been set since, leaving shims in the usual folder.
	for _, dir := range []string{realPath(filepath.Join(site.CommonDir, "hooks")), site.HooksDir} {
		if site.private(dir) {
			dirs = append(dirs, dir)
		}
	}
	var report Report
	for _, name := range site.names() {
		hook, err := site.uninstall(name, dirs)
		if err != nil {
			return Report{}, failure(err)
		}
		report.Hooks = append(report.Hooks, hook)
	}
	if err := os.Remove(site.recordPath()); err != nil && !disk.Absent(err) {
		return Report{}, failure(err)
	}
	return report, nil
}

func (s Site) uninstall(name string, dirs []string) (Hook, error) {
	hook := Hook{Name: name, Path: filepath.Join(s.HooksDir, name), State: Missing, Detail: "not installed"}
	for _, dir := range dirs {
		sl, err := readSlot(dir, name)
		if err != nil {
			return hook, err
		}
		found, note, err := withdraw(sl)
		if err != nil {
			return hook, err
		}
		if found {
			hook = Hook{Name: name, Path: sl.seat.path, State: Removed, Detail: note}
		}
		if err := tidy(dir); err != nil {
			return hook, err
		}
	}
	sl, err := readSlot(s.HooksDir, name)
	if left := s.diagnose(sl, false); left.OK() {
		left.Hint = "remove git tenon from " + text.Shell(left.Path)
		return left, err
	}
	return hook, err
}

// withdraw removes a hook's shims and gives the kept hook back. It goes where the
// shim is now: a tool that renamed the shim would have renamed that hook. The
// note says where, unless that is where git runs it.
func withdraw(sl slot) (found bool, note string, err error) {
	shims, err := findShims(sl)
	if err != nil {
		return false, "", err
	}
	for _, path := range shims {
		if err := os.Remove(path); err != nil {
			return false, "", err
		}
	}
	var home string
	switch {
	case sl.kept.owner == nobody:
		return len(shims) > 0, "", nil
	case len(shims) > 0:
		home = shims[0]
	case sl.seat.owner == nobody:
		home = sl.seat.path
	case sl.seat.owner == lefthook && sl.kept.owner == lefthook, sl.kept.text != "" && sl.kept.text == sl.seat.text:
		return true, "", os.Remove(sl.kept.path) // its tool has written it again
	default:
		home = freeName(sl.entry.path + keptSuffix)
	}
	if home != sl.seat.path {
		note = "an earlier hook, replaced since by another tool, is in " + text.Path(home)
	}
	if err := os.MkdirAll(sl.dir, 0o777); err != nil {
		return false, "", err
	}
	return true, note, os.Rename(sl.kept.path, home)
}

// findShims lists a hook's shims, the one in its proper place first. Other tools
// rename what they find by adding to its name: .legacy, .old, .backup.
func findShims(sl slot) ([]string, error) {
	entries, err := os.ReadDir(sl.dir)
	if err != nil && !disk.Absent(err) {
		return nil, err
	}
	var shims []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), sl.name) {
			continue
		}
		sc, err := readScript(filepath.Join(sl.dir, entry.Name()), sl.name)
		switch {
		case err != nil:
			return nil, err
		case sc.owner != tenon:
		case sc.path == sl.seat.path:
			shims = slices.Insert(shims, 0, sc.path)
		default:
			shims = append(shims, sc.path)
		}
	}
	return shims, nil
}

func freeName(base string) string {
	path := base
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprintf("%s.%d", base, n)
	}
}

// tidy removes the folder of kept hooks once it has none, with the links that
// the shim made there. Files that those hooks wrote beside themselves follow them.
func tidy(dir string) error {
	kept := dir + keptSuffix
	entries, err := os.ReadDir(kept)
	if disk.Absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	hooks := slices.Concat(Site{}.names(), Site{Bare: true}.names())
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return slices.Contains(hooks, e.Name()) }) {
		return nil
	}
	for _, entry := range entries {
		path, sibling := filepath.Join(kept, entry.Name()), filepath.Join(dir, entry.Name())
		if target, _ := os.Readlink(path); filepath.Join(kept, target) == sibling {
			err = os.Remove(path)
		} else {
			err = os.Rename(path, freeName(sibling))
		}
		if err != nil {
			return err
		}
	}
	return os.Remove(kept)
}
