package journal

import (
	"fmt"
	"maps"
	"path"
	"slices"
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

// CurrentArchive returns the commit of an archive that shows the Change's ending
// and all that is in its Journal now, or "" if none does.
func (j *Journal) CurrentArchive() (string, error) {
	now, err := j.substance()
	if err != nil {
		return "", err
	}
	for _, commit := range slices.Sorted(maps.Keys(j.c.Journal.Archives)) {
		if j.c.Journal.Archives[commit].Visit != j.c.Visit.ID {
			continue
		}
		then, err := j.At(gitstate.ID(commit))
		if err != nil {
			return "", err
		}
		if was, err := then.substance(); err != nil || was == now {
			return commit, err
		}
	}
	return "", nil
}

// substance differs between two commits of one visit if people have added
// something, or ended it another way. What Jira has been told does not count.
func (j *Journal) substance() (string, error) {
	revs := []string{j.c.Journal.Tree + ":" + textDir}
	for _, kind := range peoplesKinds() {
		revs = append(revs, j.c.Journal.Tree+":"+j.logs[kind].dir)
	}
	trees, err := j.repo.Stat(revs...)
	sum := string(j.c.Status)
	for _, tree := range trees {
		sum += " " + string(tree.ID)
	}
	return sum, err
}

// Place is where to read a Change's Journal: its folder, or its latest archive once it has ended.
func Place(c *change.State) string {
	name := ""
	for _, archive := range c.Journal.Archives {
		if archive.Visit == c.Visit.ID {
			name = max(name, archive.Name)
		}
	}
	if name == "" || c.IsActive() {
		return Dir(c)
	}
	return path.Join(ArchiveDir, name)
}

// IsArchivedState reports whether a path of the project is an archive's state.json.
func IsArchivedState(name string) bool {
	return path.Base(name) == stateFile && path.Dir(path.Dir(name)) == ArchiveDir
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
