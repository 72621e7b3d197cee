package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-tenon/engine/fault"
	"git-tenon/engine/journal"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
)

// Noted reports a new entry.
type Noted struct {
	Change string         `json:"change"`
	Kind   journal.Kind   `json:"kind"`
	Entry  *journal.Entry `json:"entry"`
}

// addEntry checks an entry, and lets add put it in the Journal.
func (e *Engine) addEntry(name string, kind journal.Kind, entry journal.Entry, add func(*journal.Draft, *store.Change) (*journal.Entry, string, error)) (*Noted, error) {
	if err := entry.Validate(); err != nil {
		return nil, err
	}
	c, err := e.find(name)
	if err != nil {
		return nil, err
	}
	c, added, err := e.writeJournal(c, add)
	if err != nil {
		return nil, err
	}
	return &Noted{Change: c.Name, Kind: kind, Entry: added}, nil
}

// Note adds a decision, blocker, learning, comment or update. The Change needs no folder.
func (e *Engine) Note(name string, kind journal.Kind, entry journal.Entry) (*Noted, error) {
	if entry.Text = strings.TrimSpace(entry.Text); entry.Text == "" {
		return nil, fault.New("usage", "the %s has no text", kind).WithHint("git tenon help journal %s", kind)
	}
	return e.addEntry(name, kind, entry, func(d *journal.Draft, _ *store.Change) (*journal.Entry, string, error) {
		return d.Add(kind, entry), "Note the " + string(kind) + ": " + entry.Text, nil
	})
}

// ResolveBlocker ends the open blocker whose id starts with id.
func (e *Engine) ResolveBlocker(name, id string, entry journal.Entry) (*Noted, error) {
	return e.addEntry(name, journal.Blocker, entry, func(d *journal.Draft, c *store.Change) (*journal.Entry, string, error) {
		open, err := d.OpenBlockers()
		if err != nil {
			return nil, "", err
		}
		if open = slices.DeleteFunc(open, func(b *journal.Entry) bool { return id == "" || !strings.HasPrefix(b.ID, id) }); len(open) != 1 {
			return nil, "", fault.New("unknown-blocker", "%q is the id of %s, not of one", text.Cut(id, 40), text.Count(len(open), "open blocker")).
				WithHint("see their ids: git tenon status %s", text.Shell(c.Name))
		}
		entry.Resolves, entry.Story = open[0].ID, open[0].Story
		return d.Add(journal.Blocker, entry), "Resolve the blocker: " + open[0].Text, nil
	})
}

// NoteStory adds a story or changes it, and adds notes to its iteration history.
func (e *Engine) NoteStory(name string, entry journal.Entry, notes ...journal.Entry) (*Noted, error) {
	err := journal.ValidateKey(entry.Story)
	for _, note := range notes {
		err = cmp.Or(err, note.Validate())
	}
	project, projectErr := e.workFiles()
	if err = cmp.Or(err, projectErr); err != nil {
		return nil, err
	}
	return e.addEntry(name, journal.StoryNote, entry, func(d *journal.Draft, c *store.Change) (added *journal.Entry, what string, err error) {
		if _, refusal := e.unsavedEdits(c); refusal != nil {
			return nil, "", refusal
		}
		if entry.Story, err = d.Spelling(entry.Story); err != nil {
			return nil, "", err
		}
		added, err = d.AddStory(project, entry, "")
		for _, note := range notes {
			note.Story, note.Role = entry.Story, entry.Role
			d.Add(journal.StoryNote, note)
		}
		return added, strings.TrimSuffix("Note the story "+entry.Story+": "+entry.Status, ": "), err
	})
}

// NoteMilestone says when a milestone was reached: at the given time, or now.
func (e *Engine) NoteMilestone(name, milestone, at string, entry journal.Entry) (*Noted, error) {
	entry.Type = strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(milestone))
	if !slices.Contains(journal.Milestones(), entry.Type) {
		return nil, fault.New("unknown-milestone", "there is no milestone %q", text.Cut(milestone, 40)).WithHint("%s", text.Choices(entry.Type, journal.Milestones()))
	}
	var err error
	if entry.At, err = time.Parse(time.RFC3339, at); at != "" && err != nil {
		return nil, fault.New("invalid-value", "%q is not a time with its zone", text.Cut(at, 40)).WithHint("write it like 2026-01-09T14:30:00+01:00")
	}
	return e.addEntry(name, journal.Milestone, entry, func(d *journal.Draft, _ *store.Change) (*journal.Entry, string, error) {
		added, err := d.AddMilestone(entry)
		return added, "Note the milestone " + entry.Type, err
	})
}
