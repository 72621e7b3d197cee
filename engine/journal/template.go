package journal

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"git-tenon/engine/fault"
	"git-tenon/engine/jira"
	"git-tenon/engine/text"
	"git-tenon/templates"
)

// TemplatesDir is where a project keeps its own templates.
const TemplatesDir = ".pipeline/templates"

// BugTemplates names the set of templates whose Changes have a severity.
const BugTemplates = "bug-hotfix"

// template finds <name>.template.md in the Change's set or else beside the sets,
// first in the project, and fills it in.
func (d *Draft) template(project fs.FS, name string, values ...string) (string, error) {
	file, set := name+".template.md", cmp.Or(d.c.Plan.Journal, d.c.Workflow)
	for _, at := range []struct {
		files fs.FS
		dir   string
	}{{project, path.Join(TemplatesDir, set)}, {project, TemplatesDir}, {templates.Journal(), set}, {templates.Journal(), "."}} {
		if at.files == nil {
			continue
		}
		name := path.Join(at.dir, file)
		// A link could lead to .git or to an ignored secret, which sync would then publish.
		info, err := fs.Lstat(at.files, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var data []byte
		if err == nil && info.Mode().IsRegular() && info.Size() <= maxText {
			data, err = fs.ReadFile(at.files, name)
		}
		if err != nil {
			return "", fault.New("invalid-template", "cannot read the template %s: %w", name, err).WithHint("make it a plain file, or remove it")
		} else if data == nil || !utf8.Valid(data) {
			return "", fault.New("invalid-template", "the template %s is not a plain file with at most 1 MiB of UTF-8 text", name).WithHint("correct it, or remove it")
		}
		values = append(values, "{{change}}", inline(d.c.Name), "{{workflow}}", inline(d.c.Workflow), "{{title}}", inline(cmp.Or(d.c.Title, d.c.Name)))
		return normalize(strings.NewReplacer(values...).Replace(string(data))), nil
	}
	return "", fault.New("invalid-template", "there is no template %s", file)
}

// Furnish stores those of an open folder's first files that are missing. project
// has the project's files, and may be nil.
func (d *Draft) Furnish(project fs.FS) error {
	if !d.c.Journal.IsOpen() {
		return nil
	}
	names := []string{ManifestFile, DecisionsFile}
	if d.c.Journal.Severity != "" {
		names = append(names, InvestigationFile)
	}
	for _, name := range names {
		if err := d.create(name, func() (string, error) { return d.template(project, strings.TrimSuffix(name, ".md")) }); err != nil {
			return err
		}
	}
	return d.Commit("Fill the Journal")
}

// AddStory adds an entry for a story, and the story's file if it is new.
func (d *Draft) AddStory(project fs.FS, entry Entry, description string) (*Entry, error) {
	return d.Add(StoryNote, entry), d.create(StoryFile(entry.Story), func() (string, error) {
		return d.template(project, "story", "{{key}}", entry.Story, "{{description}}", plain(strings.TrimSpace(description)))
	})
}

// Import stores Jira's issues as stories. A status that still waits to go to Jira
// is the newer one, and stays.
func (d *Draft) Import(project fs.FS, issues []jira.Issue) error {
	queue, err := d.Queue()
	if err != nil {
		return err
	}
	waiting := map[string]bool{}
	for _, item := range queue {
		waiting[item.Story] = waiting[item.Story] || item.Kind == StoryNote
	}
	for _, issue := range issues {
		if err := ValidateKey(issue.Key); err != nil {
			return err
		}
		entry := Entry{Story: issue.Key, Title: issue.Title, Assignee: issue.Assignee, Imported: true}
		if !waiting[issue.Key] {
			entry.Status, entry.Done = issue.Status, issue.Done
		}
		if _, err := d.AddStory(project, entry, issue.Description); err != nil {
			return err
		}
	}
	return d.Commit("Read " + text.Count(len(issues), "issue") + " from Jira")
}
