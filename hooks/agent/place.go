package agent

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"git-tenon/engine"
	"git-tenon/engine/disk"
	"git-tenon/gitstate"
)

func (h *hook) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(h.Cwd, name)
}

// locate finds the working tree that really holds a file, which need not be the
// session's, and the file's path in it. top is empty outside any.
func (h *hook) locate(name string) (top, path string, err error) {
	if name, err = filepath.Abs(h.absolute(name)); err != nil {
		return "", "", err
	}
	if name, err = resolve(name, maxLinks); err != nil {
		return "", "", err
	}
	if top = gitstate.WorkTreeAround(name); top == "" {
		return "", "", nil
	}
	path, err = filepath.Rel(top, name)
	return top, filepath.ToSlash(path), err
}

const maxLinks = 40

// resolve follows symbolic links to where a write would land, which may not exist yet.
func resolve(name string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(name)
	if !disk.Absent(err) || filepath.Dir(name) == name {
		return resolved, err
	}
	dir, err := resolve(filepath.Dir(name), links)
	if err != nil {
		return "", err
	}
	name = filepath.Join(dir, filepath.Base(name))
	if target, err := os.Readlink(name); err == nil && links > 0 {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return resolve(target, links-1)
	}
	return name, nil
}

// in asks the engine of a working tree.
func (h *hook) in(top string, ask func(*engine.Engine) error) error {
	e, err := engine.Open(h.ctx, top, h.opts)
	if errors.Is(err, gitstate.ErrNotRepository) {
		return nil
	} else if err != nil {
		return err
	}
	defer e.Close()
	return ask(e)
}

func (h *hook) onFile(name string, ask func(e *engine.Engine, path string) error) error {
	top, path, err := h.locate(name)
	if top == "" {
		return err
	}
	return h.in(top, func(e *engine.Engine) error { return ask(e, path) })
}

func (h *hook) inCwd(ask func(*engine.Engine) error) error {
	return h.onFile(".", func(e *engine.Engine, _ string) error { return ask(e) })
}

func (h *hook) onCall(ask func(*engine.Engine, engine.Call) error, call engine.Call) error {
	if call.Name = strings.TrimPrefix(strings.TrimSpace(call.Name), "/"); call.Name == "" {
		return nil
	}
	return h.inCwd(func(e *engine.Engine) error { return ask(e, call) })
}
