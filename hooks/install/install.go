package install

import (
	"os"
	"path/filepath"
	"strings"
)

// Install makes every hook run that it may, and reports on all of them. A hook
// that needs the user's hand is no error: the report is then not OK.
func Install(site Site, opts Options) (Report, error) {
	site = site.resolved()
	if err := site.writeRecord(opts); err != nil {
		return Report{}, failure(err)
	}
	report := Report{Installed: true}
	for _, name := range site.names() {
		hook, err := site.install(name, opts)
		if err != nil {
			return Report{}, failure(err)
		}
		report.Hooks = append(report.Hooks, hook)
	}
	return report, nil
}

func (s Site) install(name string, opts Options) (Hook, error) {
	sl, err := readSlot(s.HooksDir, name)
	if err != nil {
		return Hook{}, err
	}
	if !opts.Shared && !s.private(sl.dir) {
		return s.diagnose(sl, true), nil
	}

	// A shim that is out of place, or has become a second call, goes first, so
	// that what follows always starts from the user's own arrangement.
	var note string
	if sl.seat.owner != tenon || s.wired(sl) {
		if _, note, err = withdraw(sl); err != nil {
			return Hook{}, err
		}
		if err = tidy(sl.dir); err != nil {
			return Hook{}, err
		}
		if sl, err = readSlot(sl.dir, name); err != nil {
			return Hook{}, err
		}
	}
	if !s.wired(sl) {
		if hook, ok := s.needsUser(sl, opts); ok && sl.seat.owner != tenon {
			return hook, nil
		}
		if err = s.place(sl); err != nil {
			return Hook{}, err
		}
		if sl, err = readSlot(sl.dir, name); err != nil {
			return Hook{}, err
		}
	}
	hook := s.diagnose(sl, true)
	hook.Detail = strings.Trim(hook.Detail+"; "+note, "; ")
	return hook, nil
}

// wired reports whether git tenon gets all of a hook's input without our shim.
func (s Site) wired(sl slot) bool {
	for _, sc := range []script{sl.entry, sl.seat, sl.kept} {
		if !partial(sc, sl.name) && s.wiring(sc, sl.name) != "" {
			return true
		}
	}
	return false
}

// place writes the shim, keeping the hook that it replaces. The shim is complete
// before anything moves, so a full disk costs the user nothing.
func (s Site) place(sl slot) error {
	content := shim(sl.name, s.Binary, sl.seat.owner == lefthook || sl.kept.owner == lefthook)
	if sl.seat.text == content && sl.seat.runs {
		return nil
	}
	if err := os.MkdirAll(sl.dir, 0o777); err != nil {
		return err
	}
	draft := filepath.Join(sl.dir, "tenon-draft")
	defer os.Remove(draft)
	if err := os.WriteFile(draft, []byte(content), 0o777); err != nil {
		return err
	}
	if sl.seat.owner != nobody && sl.seat.owner != tenon {
		if err := os.MkdirAll(filepath.Dir(sl.kept.path), 0o777); err != nil {
			return err
		}
		if err := os.Rename(sl.seat.path, sl.kept.path); err != nil {
			return err
		}
	}
	return os.Rename(draft, sl.seat.path)
}
