package delta

import (
	"cmp"
	"fmt"
	"io"

	"git-tenon/engine/lines"
	"git-tenon/gitstate"
)

// WritePatch writes the files' changes as a unified diff, leaving out what the
// base did to them meanwhile.
func WritePatch(w io.Writer, repo *gitstate.Repo, files []File) error {
	for _, file := range files {
		if err := writeFilePatch(w, repo, file); err != nil {
			return err
		}
	}
	return nil
}

func writeFilePatch(w io.Writer, repo *gitstate.Repo, file File) error {
	name := file.Path.String()
	to, haveNew, err := side(repo, name, file.Mode, file.Blob)
	if err != nil {
		return err
	}
	from, haveOld, err := side(repo, name, file.OldMode, file.Old)
	if err != nil {
		return err
	}
	if !haveNew {
		_, err := fmt.Fprintf(w, "# %s: %s, but that version is not in this repository\n", name, file.Status)
		return err
	}
	if haveOld && file.OldBase == file.Base {
		return lines.Unified(w, from, to)
	}

	base, haveBase, err := side(repo, name, cmp.Or(file.OldMode, file.Mode), file.Base)
	if err != nil {
		return err
	}
	if !haveOld {
		if _, err := fmt.Fprintf(w, "# %s: its earlier version is not in this repository; shown against the base\n", name); err != nil {
			return err
		}
		return lines.Unified(w, base, to)
	}
	oldBase, haveOldBase, err := side(repo, name, file.OldMode, file.OldBase)
	if err != nil {
		return err
	}
	if haveBase && haveOldBase && lines.IsText(oldBase.Data) && lines.IsText(base.Data) && lines.IsText(from.Data) {
		if updated, clean := lines.Merge(string(oldBase.Data), string(from.Data), string(base.Data)); clean {
			from.Data = []byte(updated)
		}
	}
	return lines.Unified(w, from, to)
}

// side loads one version of a file, and reports whether the repository has it.
func side(repo *gitstate.Repo, name string, mode gitstate.Mode, id gitstate.ID) (lines.Side, bool, error) {
	if id == "" {
		return lines.Side{}, true, nil
	}
	result := lines.Side{Name: name, Mode: uint32(mode), Blob: string(id)}
	if mode == gitstate.ModeSubmodule {
		result.Data = []byte("Subproject commit " + id + "\n")
		return result, true, nil
	}
	objects, err := repo.Stat(string(id))
	switch {
	case err != nil || objects[0].ID == "":
		return lines.Side{}, false, err
	case objects[0].Size > lines.MaxSize:
		result.Data = []byte{0} // shown as binary, without being read
	default:
		result.Data, err = repo.Blob(id)
	}
	return result, true, err
}
