package engine

import (
	"slices"
	"sync"

	"git-tenon/engine/change"
	"git-tenon/engine/delta"
	"git-tenon/engine/provenance"
	"git-tenon/engine/store"
	"git-tenon/engine/workflow"
	"git-tenon/gitstate"
)

// versionsOf turns changes of files into the versions that a ledger knows them by.
func (s *subject) versionsOf(changes []gitstate.FileChange) ([]provenance.Version, error) {
	work, err := s.work()
	if err != nil {
		return nil, err
	}
	entries, err := work.Entries()
	if err != nil {
		return nil, err
	}
	own := delta.Snapshot{Entries: entries}
	versions := make([]provenance.Version, len(changes))
	for i, change := range changes {
		versions[i] = provenance.Version{Path: change.Path, Blob: string(change.New)}
		if entry := own.Entry(change.Path); entry != nil {
			versions[i].Base = string(entry.Base)
			continue
		}
		untouched, err := work.Content.Stat(change.Path)
		if err != nil {
			return nil, err
		}
		versions[i].Base = string(untouched.ID)
	}
	return versions, nil
}

func asChanges(files []delta.File) []gitstate.FileChange {
	changes := make([]gitstate.FileChange, len(files))
	for i, file := range files {
		changes[i] = gitstate.FileChange{Path: string(file.Path), New: file.Blob}
	}
	return changes
}

func (s *subject) authorship() ([]provenance.Commit, error) {
	work, err := s.work()
	if err != nil {
		return nil, err
	}
	commits := make([]provenance.Commit, len(work.Commits))
	for i, commit := range work.Commits {
		commits[i] = provenance.Commit{Key: delta.Key(commit), Author: commit.Author.String()}
	}
	return commits, nil
}

// look finds every version of a file that the Change has, committed or not.
func (s *subject) look() (look provenance.Look, err error) {
	outcome, err := s.outcome()
	if err != nil {
		return look, err
	}
	if look.Commits, err = s.authorship(); err != nil {
		return look, err
	}
	byCommit, err := s.commitChanges()
	if err != nil {
		return look, err
	}
	committed := asChanges(outcome.Files)
	for _, changes := range byCommit {
		committed = append(committed, changes...)
	}
	repo := s.e.repo
	if look.Committed, err = s.versionsOf(committed); err != nil || !s.isCheckedOut() {
		return look, err
	}
	staged, err := repo.DiffIndex(s.source.Tip)
	if err != nil {
		return look, err
	}
	unstaged, err := repo.DiffWorkTree(s.source.Tip)
	if err != nil {
		return look, err
	}
	look.Checkout = repo.WorkTree
	look.Uncommitted, err = s.versionsOf(append(staged, unstaged...))
	return look, err
}

func (s *subject) commitChanges() (map[gitstate.ID][]gitstate.FileChange, error) {
	work, err := s.work()
	if err != nil {
		return nil, err
	}
	return work.Changes()
}

// ledger loads the open visit's ledger, ready to be asked about the judged content.
func (s *subject) ledger() (*provenance.Ledger, error) {
	ledger, err := s.e.store.Ledger(s.Visit.Skills.Ledger)
	if err != nil {
		return nil, err
	}
	commits, err := s.authorship()
	ledger.Doubt(s.Visit.Skills.Running(), commits)
	return ledger, err
}

// enterLook stores the ledger with one more look, and returns its blob id.
func (s *subject) enterLook(tx *store.Tx, look provenance.Look, running []string) (string, error) {
	ledger, err := s.ledger()
	if err != nil {
		return "", err
	}
	look.Actor = tx.Actor.String()
	ledger.Enter(look, running)
	blob, err := s.e.repo.WriteBlob(change.Encode(ledger))
	return string(blob), err
}

// creditSkills names the skill that wrote each of the open visit's files, where that is known.
func (s *subject) creditSkills(files []delta.File) error {
	if s.Visit.Skills.Ledger == "" {
		return nil
	}
	ledger, err := s.ledger()
	if err != nil {
		return err
	}
	versions, err := s.versionsOf(asChanges(files))
	for i, version := range versions {
		files[i].Skill = ledger.Author(version)
	}
	return err
}

// commitSkills names the skills whose work each commit holds.
func (s *subject) commitSkills(commits []delta.Commit) (map[gitstate.ID][]string, error) {
	skills := map[gitstate.ID][]string{}
	if !slices.ContainsFunc(s.Plan.Steps, func(step workflow.Step) bool { return len(change.Workers(&step)) > 0 }) {
		return skills, nil
	}
	var open, closed []delta.Commit
	for _, commit := range commits {
		if commit.Visit == s.Visit.Number {
			open = append(open, commit)
		} else if commit.Visit > 0 {
			closed = append(closed, commit)
		}
	}
	if err := s.creditOpenCommits(open, skills); err != nil {
		return nil, err
	}
	if err := s.creditClosedCommits(closed, skills); err != nil {
		return nil, err
	}
	for commit, names := range skills {
		slices.Sort(names)
		skills[commit] = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	}
	return skills, nil
}

func (s *subject) creditOpenCommits(commits []delta.Commit, skills map[gitstate.ID][]string) error {
	if len(commits) == 0 || s.Visit.Skills.Ledger == "" {
		return nil
	}
	ledger, err := s.ledger()
	if err != nil {
		return err
	}
	changes, err := s.commitChanges()
	if err != nil {
		return err
	}
	for _, commit := range commits {
		versions, err := s.versionsOf(changes[commit.ID])
		if err != nil {
			return err
		}
		for _, version := range versions {
			skills[commit.ID] = append(skills[commit.ID], ledger.Author(version))
		}
	}
	return nil
}

// creditClosedCommits repeats what a commit's note says. For one that a rebase
// left without a note, it goes by the files in its visit's record.
func (s *subject) creditClosedCommits(commits []delta.Commit, skills map[gitstate.ID][]string) error {
	ids := make([]gitstate.ID, len(commits))
	for i, commit := range commits {
		ids[i] = commit.ID
	}
	notes, err := s.e.store.Notes(ids)
	if err != nil {
		return err
	}
	recorded := sync.OnceValues(s.recordedSkills)
	for _, commit := range commits {
		own := slices.DeleteFunc(notes[commit.ID], func(note store.Note) bool { return note.ID != s.ID })
		for _, note := range own {
			if note.Skill != nil {
				skills[commit.ID] = append(skills[commit.ID], *note.Skill)
			}
		}
		if len(own) > 0 {
			continue
		}
		written, err := recorded()
		if err != nil {
			return err
		} else if len(written) == 0 {
			continue
		}
		changes, err := s.commitChanges()
		if err != nil {
			return err
		}
		for _, change := range changes[commit.ID] {
			skills[commit.ID] = append(skills[commit.ID], written[visitFile{commit.Visit, change.Path, change.New}])
		}
	}
	return nil
}

type visitFile struct {
	visit int
	path  string
	blob  gitstate.ID
}

// recordedSkills maps the closed visits' files to their skills, where those are known.
func (s *subject) recordedSkills() (map[visitFile]string, error) {
	records, err := s.e.store.Records(s.Change)
	skills := map[visitFile]string{}
	for _, record := range records {
		for _, file := range record.Files {
			if file.Skill != "" {
				skills[visitFile{record.Number, string(file.Path), file.Blob}] = file.Skill
			}
		}
	}
	return skills, err
}
