package engine

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-tenon/engine/delta"
	"git-tenon/engine/fault"
	"git-tenon/engine/store"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Origin is what the records say of a file or a line. What they do not settle is null.
type Origin struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	// Commit wrote the line, or last changed the file.
	Commit  gitstate.ID `json:"commit,omitempty"`
	Subject string      `json:"subject,omitempty"`
	Author  string      `json:"author,omitempty"`

	Change *string `json:"change"`
	Title  string  `json:"title,omitempty"`
	Step   *string `json:"step"`
	Skill  *string `json:"skill"`
	// Approvals are those that came after the work, and Approver gave the first.
	Approver  *string          `json:"approver"`
	Approvals []OriginApproval `json:"approvals"`
	// Notice says why something is unknown.
	Notice string `json:"notice,omitempty"`
}

// OriginApproval is a person who opened a step's gate.
type OriginApproval struct {
	Step     string `json:"step"`
	Approver string `json:"approver"`
}

// Why explains a place, which is a path from the current folder with an optional :line.
func (e *Engine) Why(place string) (*Origin, error) {
	head, err := e.repo.Resolve("HEAD")
	if err != nil {
		return nil, err
	}
	origin, err := e.parsePlace(place, head)
	if err != nil {
		return nil, err
	}
	was, err := e.findCommit(origin, head)
	if err != nil {
		return nil, err
	}
	if origin.Commit == "" {
		origin.Notice = "this line is not committed yet"
		return origin, nil
	}
	commits, err := e.repo.Describe(origin.Commit)
	if err != nil {
		return nil, err
	}
	origin.Subject, origin.Author = commits[0].Subject, commits[0].Author.String()
	if len(commits[0].Parents) == 0 && e.repo.Shallow() {
		origin.Notice = "this shallow clone lacks the older commits; git fetch --unshallow"
		return origin, nil
	}
	return origin, e.trace(origin, commits[0], was)
}

func (e *Engine) parsePlace(place string, head gitstate.ID) (*Origin, error) {
	if filepath.IsAbs(place) {
		if inside, err := filepath.Rel(filepath.Join(e.repo.WorkTree, e.repo.Prefix), place); err == nil {
			place = inside
		}
	}
	origin := &Origin{Path: path.Join(e.repo.Prefix, filepath.ToSlash(place)), Approvals: []OriginApproval{}}
	if !filepath.IsLocal(origin.Path) {
		return nil, fault.New("unknown-path", "%s is outside the repository", text.Path(place)).WithHint("name a file in it")
	}
	// A file whose name really ends in :12 is that file.
	found, err := e.repo.ContentOf(head).Stat(origin.Path)
	if at := strings.LastIndexByte(origin.Path, ':'); err == nil && found.Mode == 0 && at > 0 {
		if line, notNumber := strconv.Atoi(origin.Path[at+1:]); notNumber == nil {
			if origin.Path, origin.Line = origin.Path[:at], line; line < 1 {
				return nil, fault.New("unknown-line", "lines are counted from 1").WithHint("git tenon why %s", text.Shell(origin.Path+":1"))
			}
			found, err = e.repo.ContentOf(head).Stat(origin.Path)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case found.Mode == gitstate.ModeTree || origin.Path == ".":
		return nil, fault.New("unknown-path", "%s is a folder", text.Path(origin.Path)).WithHint("name a file in it")
	case found.Mode == gitstate.ModeSubmodule && origin.Line > 0:
		return nil, fault.New("unknown-line", "%s is a submodule", text.Path(origin.Path)).WithHint("leave the line out")
	case found.Mode == 0 && (origin.Line > 0 || head == ""):
		return nil, errNotCommitted(origin.Path)
	}
	return origin, nil
}

func errNotCommitted(path string) error {
	return fault.New("unknown-path", "%s is not a committed file", text.Path(path)).WithHint("git ls-files lists them")
}

// findCommit sets the origin's commit, and returns the file's name in it.
func (e *Engine) findCommit(origin *Origin, head gitstate.ID) (was string, err error) {
	if origin.Line == 0 {
		if origin.Commit, err = e.repo.LastChange(head, origin.Path); err == nil && origin.Commit == "" {
			return "", errNotCommitted(origin.Path)
		}
		return origin.Path, err
	}
	if origin.Commit, was, err = e.repo.Blame(origin.Path, origin.Line); errors.Is(err, gitstate.ErrNoLine) {
		return "", fault.New("unknown-line", "%s has no line %d", text.Path(origin.Path), origin.Line).WithHint("leave the line out to ask about the file")
	}
	return was, err
}

// trace fills in what the Change behind a commit recorded of a file.
func (e *Engine) trace(origin *Origin, commit gitstate.Commit, path string) error {
	owners, err := e.ownersOf(commit, path)
	if err != nil {
		return err
	}
	if len(owners) != 1 {
		origin.Notice = "no Change in this clone records this commit; git tenon sync fetches the team's"
		if len(owners) > 1 {
			var names []string
			for _, owner := range owners {
				names = append(names, owner.Name)
			}
			origin.Notice = "the records fit several Changes: " + text.List(names, 5)
		}
		return nil
	}
	owner := owners[0]
	origin.Change, origin.Title = &owner.Name, owner.Title
	records, err := e.recordsOf(owner.Key)
	if err != nil {
		return err
	}
	version, err := e.repo.ContentOf(commit.ID).Stat(path)
	if err != nil {
		return err
	}
	if owner.holdsLaterWork(records, commit.ID, path, version.ID) {
		owner.visit = 0
	}
	wrote := slices.DeleteFunc(slices.Clone(records), func(record *store.Record) bool { return !slices.Contains(delta.Paths(record.Files), path) })
	// Rewording gives a commit to the open visit, but not its files.
	isOwn := func(record *store.Record) bool { return record.Number == owner.visit }
	if i := slices.IndexFunc(records, isOwn); i >= 0 && (len(wrote) == 0 || slices.ContainsFunc(wrote, isOwn)) {
		wrote = records[i : i+1]
	}
	if origin.Line == 0 {
		wrote = wrote[max(len(wrote)-1, 0):]
	}
	origin.name(wrote, records, path)
	return nil
}

// name takes the step from the visits that may have written the place, if they
// agree, and the approvals that came after all of them.
func (o *Origin) name(wrote, records []*store.Record, path string) {
	var steps, skills []string
	since := 0
	for _, record := range wrote {
		skill := ""
		if i := slices.Index(delta.Paths(record.Files), path); i >= 0 {
			skill = record.Files[i].Skill
		}
		steps, skills, since = append(steps, record.Step), append(skills, skill), record.Number
	}
	if steps = slices.Compact(steps); len(steps) == 1 {
		o.Step = &steps[0]
	} else if len(steps) > 1 {
		o.Notice = "the commit was squashed or amended, and the file was changed in the steps " + text.List(steps, 10)
	}
	if len(slices.Compact(skills)) == 1 {
		o.Skill = nullable(skills[0])
	}
	for _, record := range records {
		for _, approver := range record.Approvers {
			if since > 0 && record.Number >= since {
				o.Approver, o.Approvals = cmp.Or(o.Approver, &approver), append(o.Approvals, OriginApproval{Step: record.Step, Approver: approver})
			}
		}
	}
}

// recordsOf lists a Change's visits, the open one as far as its files are known.
func (e *Engine) recordsOf(key string) ([]*store.Record, error) {
	c, err := e.store.Find(key)
	if err != nil {
		return nil, err
	}
	s, err := e.examine(c)
	if err != nil {
		return nil, err
	}
	records, err := s.records()
	if isUnknown(err) {
		return records, nil
	}
	return records, err
}
