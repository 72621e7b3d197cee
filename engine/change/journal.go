package change

import (
	"cmp"
	"slices"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Journal is what the state keeps of a Change's Journal. All that grows is in Tree.
type Journal struct {
	Tree string `json:"tree,omitempty" merge:"tree"`
	// Folder names the working copy. It is empty until the Journal is opened.
	Folder string `json:"folder,omitempty" merge:"either"`
	// Severity is set for a bug, and Issue is the Jira issue that takes comments.
	Severity string `json:"severity,omitempty"`
	Issue    string `json:"issue,omitempty"`
	// Archives has the archives by the commit, on the Change's ref, that each shows.
	Archives map[string]Archive `json:"archives,omitempty"`
}

// Archive is the folder that keeps a Journal as it was after a last visit.
type Archive struct {
	Name  string `json:"name"`
	Visit string `json:"visit"`
}

// Severities lists the severities of a bug, worst first.
func Severities() []string { return []string{"P1", "P2", "P3", "P4"} }

// IsOpen reports whether the Journal has a folder.
func (j Journal) IsOpen() bool { return j.Folder != "" }

// IsSevere reports whether the Change is a bug that gets full tracking.
func (j Journal) IsSevere() bool { return j.Severity == "P1" || j.Severity == "P2" }

func journalPayloads() []Payload {
	return []Payload{&JournalSetup{}, &JournalWrite{}, &JournalArchive{}}
}

// JournalSetup opens a Journal or changes its settings. What it leaves empty stays.
type JournalSetup struct {
	Folder   string `json:"folder,omitempty"`
	Severity string `json:"severity,omitempty"`
	Issue    string `json:"issue,omitempty"`
	// Lasting marks what belongs to the Change's start, which cannot be undone.
	Lasting bool `json:"lasting,omitempty"`
}

// Type implements [Payload].
func (*JournalSetup) Type() string { return "journal-setup" }

// Summary implements [Payload].
func (p *JournalSetup) Summary() string {
	settings := slices.DeleteFunc([]string{p.Folder, p.Severity, p.Issue}, func(s string) bool { return s == "" })
	return "Set up the Journal: " + strings.Join(settings, ", ")
}

func (p *JournalSetup) apply(f fold) error {
	for _, name := range []string{p.Folder, p.Issue} {
		if name != "" && ValidateName(name) != nil {
			return fault.New("invalid-event", "%q cannot name a Journal's folder or issue", text.Cut(name, 80))
		}
	}
	if p.Severity != "" && !slices.Contains(Severities(), p.Severity) {
		return fault.New("invalid-event", "%q is not a severity", text.Cut(p.Severity, 80))
	}
	j := &f.Journal
	j.Folder, j.Severity, j.Issue = cmp.Or(j.Folder, p.Folder), cmp.Or(p.Severity, j.Severity), cmp.Or(p.Issue, j.Issue)
	return nil
}

// JournalWrite adds entries or text. An ended Change takes it too, so that a
// decision is kept when a colleague finished at the same time.
type JournalWrite struct {
	What string `json:"what"`
	Tree string `json:"tree"`
	// Lasting marks what undo passes over: text, and the record of what commands did.
	Lasting bool `json:"lasting,omitempty"`
}

// Type implements [Payload].
func (*JournalWrite) Type() string { return "journal" }

// Summary implements [Payload].
func (p *JournalWrite) Summary() string { return p.What }

// Attachments implements [Attacher].
func (p *JournalWrite) Attachments() map[string]string { return map[string]string{JournalPath: p.Tree} }

func (p *JournalWrite) apply(f fold) error {
	f.Journal.Tree = p.Tree
	return cmp.Or(requireJournalObject(p.Tree), validateValue("the summary", p.What))
}

// JournalArchive settles what an archive is called and which commit it shows, so
// that writing it again gives the same files.
type JournalArchive struct {
	Archive
	Commit string `json:"commit"`
}

// Type implements [Payload].
func (*JournalArchive) Type() string { return "journal-archive" }

// Summary implements [Payload].
func (p *JournalArchive) Summary() string { return "Archive the Journal as " + p.Name }

func (p *JournalArchive) apply(f fold) error {
	if f.IsActive() || !f.Journal.IsOpen() || p.Visit != f.Visit.ID || ValidateName(p.Name) != nil {
		return fault.New("invalid-event", "only the Journal of an ended Change is archived, and under a plain name")
	}
	put(&f.Journal.Archives, p.Commit, p.Archive)
	return requireJournalObject(p.Commit)
}

func requireJournalObject(id string) error {
	if (len(id) == 40 || len(id) == 64) && strings.Trim(id, "0123456789abcdef") == "" {
		return nil
	}
	return fault.New("invalid-event", "%q is no object id", text.Cut(id, 80))
}
