// Package agentsetup owns the files that connect a project to coding agents:
// Claude Code's settings, the shipped skills and a block in AGENTS.md. It changes
// only what it wrote itself. It may import hooks/agent, templates, disk and fault.
package agentsetup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-tenon/engine/disk"
	"git-tenon/engine/fault"
	"git-tenon/templates"
)

// File reports what became of one file.
type File struct {
	Path string `json:"path"`
	// Action is created, updated, removed, unchanged or kept.
	Action string `json:"action"`
	// Reason says why a file was kept.
	Reason string `json:"reason,omitempty"`
}

// An edit returns a file's new text, where "" is no file, or [errEdited].
type edit func(old string) (string, error)

var errEdited = errors.New("you wrote or edited it")

// managed is a file with the edits that put our part in and take it out.
type managed struct {
	path        string
	add, remove edit
}

func managedFiles() ([]managed, error) {
	files := []managed{{settingsPath, addHooks, removeHooks}, {"AGENTS.md", addBlock, removeBlock}}
	skills, err := fs.Glob(templates.Skills(), "*/SKILL.md")
	if err != nil {
		return nil, err
	}
	for _, dir := range []string{".claude/skills", ".agents/skills"} {
		for _, name := range skills {
			shipped, err := fs.ReadFile(templates.Skills(), name)
			if err != nil {
				return nil, err
			}
			files = append(files, managed{path.Join(dir, name), replaceSkill(stamped(string(shipped))), replaceSkill("")})
		}
	}
	return files, nil
}

// Install sets up the working tree at top, or brings it up to date.
func Install(top string) ([]File, error) { return change(top, func(m managed) edit { return m.add }) }

// Uninstall takes out what Install put in.
func Uninstall(top string) ([]File, error) {
	return change(top, func(m managed) edit { return m.remove })
}

// change works out every edit before it makes any, so a refusal leaves all as it was.
func change(top string, pick func(managed) edit) ([]File, error) {
	files, err := managedFiles()
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(top) // follows links, but none out of the project
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()

	report, texts := make([]File, len(files)), make([]string, len(files))
	for i, file := range files {
		if report[i], texts[i], err = plan(root, file.path, pick(file)); err != nil {
			return nil, err
		}
	}
	for i, file := range report {
		switch file.Action {
		case "created", "updated":
			err = write(root, file.Path, texts[i])
		case "removed":
			err = remove(root, file.Path)
		}
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(report, func(file File) bool { return file.Action == "" }), nil
}

func plan(root *os.Root, name string, apply edit) (File, string, error) {
	data, err := root.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return File{}, "", fault.New("unusable-path", "nothing was changed, because %s cannot be read: %w", name, err).
			WithHint("it has to be a file inside the project, behind no link that leads out")
	}
	file, old := File{Path: name}, string(data)
	text, err := apply(old)
	switch {
	case errors.Is(err, errEdited):
		file.Action, file.Reason = "kept", err.Error()
	case err != nil:
		return file, "", err
	case text == "" && old == "":
	case text == old:
		file.Action = "unchanged"
	case text == "":
		file.Action = "removed"
	case old == "":
		file.Action = "created"
	default:
		file.Action = "updated"
	}
	return file, text, nil
}

// write replaces an existing file at one stroke, and keeps its mode and the links to it.
func write(root *os.Root, name, text string) error {
	info, err := root.Stat(name)
	if err != nil {
		return errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, []byte(text), 0o666))
	}
	target, err := filepath.EvalSymlinks(filepath.Join(root.Name(), name))
	if err != nil {
		return err
	}
	return disk.Replace(target, []byte(text), info.Mode().Perm())
}

// remove takes away a file and the folders that this leaves empty. Links are the user's.
func remove(root *os.Root, name string) error {
	if info, err := root.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		empty := ""
		if strings.HasSuffix(name, ".json") {
			empty = "{}\n"
		}
		return write(root, name, empty)
	}
	// One skills folder is often a link to the other, so the file may be gone already.
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			break
		}
	}
	return nil //nolint:nilerr // a folder that stays has something else in it
}

// withEndingsOf gives text the line endings of model.
func withEndingsOf(model, text string) string {
	if strings.Contains(model, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
