package journal

import (
	"fmt"
	"path"
	"strings"
	"time"

	"git-tenon/engine/change"
	"git-tenon/gitstate"
)

// Kept is a file that archiving writes.
type Kept struct {
	// Paths has its place, and where it goes if something else is there.
	Paths   []string
	Content string
}

// Archived returns the files of one of the Change's archives.
func (j *Journal) Archived(commit string) ([]Kept, error) {
	name := j.c.Journal.Archives[commit].Name
	then, err := j.At(gitstate.ID(commit))
	if err != nil {
		return nil, err
	}
	files, err := then.Files()
	if err != nil {
		return nil, err
	}
	var kept, context []Kept
	for _, file := range files {
		content, err := then.render(file, everything)
		if err != nil {
			return nil, err
		}
		kept = append(kept, Kept{[]string{path.Join(ArchiveDir, name, file)}, content})
		if _, ok := storyKey(file); ok {
			context = append(context, Kept{[]string{path.Join(ContextDir, file), path.Join(ContextDir, storiesDir, name, path.Base(file))}, content})
		}
	}
	p := &page{Journal: then}
	learnings, notes := on(then.Entries(Learning))(p), Section(on(then.Text(ManifestFile))(p), "Learnings")
	if len(learnings) > 0 || notes != "" {
		p.line("# Learnings from %s\n\nThe whole Journal is in `%s`.\n", inline(then.c.Name), path.Join(ArchiveDir, name))
		if p.entries(learnings); notes != "" {
			p.line("\n%s", notes)
		}
		base := path.Join(ContextDir, "learnings", name)
		context = append(context, Kept{[]string{base + ".md", base + "-" + then.c.ID + ".md"}, p.String()})
	}
	return append(kept, context...), p.err
}

// LastArchive returns the commit that the archive of the Change's latest ending
// shows, or "" if that has none yet.
func LastArchive(c *change.State) (commit string) {
	for id, archive := range c.Journal.Archives {
		if archive.Visit == c.Visit.ID {
			commit = max(commit, id) // two clones may each have made one
		}
	}
	return commit
}

// ArchiveName returns <date>-<folder>, numbered if that is taken.
func (w *Worktree) ArchiveName(c *change.State) (string, error) {
	taken := map[string]bool{}
	for _, archive := range c.Journal.Archives {
		taken[archive.Name] = true
	}
	first := c.Ended.Time.UTC().Format(time.DateOnly) + "-" + c.Journal.Folder
	for name, n := first, 2; ; name, n = fmt.Sprintf("%s-%d", first, n), n+1 {
		if there, err := w.lstat(path.Join(ArchiveDir, name)); err != nil || there == nil && !taken[name] {
			return name, err
		}
	}
}

// Keep writes the files that are not there yet, and returns their paths. It
// replaces nothing, and leaves no file half written.
func (w *Worktree) Keep(files []Kept) (written []string, err error) {
	for _, file := range files {
		for _, name := range file.Paths {
			there, err := w.lstat(name)
			if err != nil {
				return written, err
			}
			if there == nil {
				if err := w.write(name, file.Content); err != nil {
					return written, err
				}
				written = append(written, name)
				break
			}
			// git may have checked it out with other line endings.
			if data, err := w.root.ReadFile(name); err == nil && strings.ReplaceAll(string(data), "\r\n", "\n") == file.Content {
				break
			}
		}
	}
	return written, nil
}
