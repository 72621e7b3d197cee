package journal

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"git-tenon/engine/fault"
	"git-tenon/engine/lines"
	"git-tenon/engine/text"
	"git-tenon/gitstate"
)

// Each Markdown file ends by naming the commit that it shows. That is the base
// for merging an edit, and being in the file it stays right after a crash, and
// when an editor saves a buffer from before the last command.
const (
	stampStart = "<!-- git tenon: working copy of "
	stampEnd   = " -->\n"
)

func stamp(commit string) string { return stampStart + commit + stampEnd }

// cutStamp takes the stamp out, wherever an edit has left it. [plain] puts a
// backslash before one that an entry quotes.
func cutStamp(file string) (rest string, commit gitstate.ID) {
	at := 0
	for line := range strings.Lines(file) {
		id, after, closed := strings.Cut(strings.TrimPrefix(strings.TrimLeft(line, " \t"), stampStart), strings.TrimSuffix(stampEnd, "\n"))
		if closed && gitstate.ID(id).Valid() && strings.Contains(line, stampStart+id) {
			return file[:at] + strings.TrimLeft(after, " \n") + file[at+len(line):], gitstate.ID(id)
		}
		at += len(line)
	}
	return file, ""
}

// maxText limits the hand-written text of a file.
const maxText = 1 << 20

// Edit is a hand edit that the Change does not have yet.
type Edit struct {
	File string `json:"file"`
	// Conflict says that Text has both this and another version, between markers.
	Conflict bool `json:"conflict"`
	// Text is the file's stored text with the edit merged in.
	Text string `json:"-"`

	id string
}

// Edits returns the unsaved edits, also where it fails because another file is refused.
func (f *Folder) Edits() ([]Edit, error) {
	s, err := f.survey()
	if err != nil {
		return nil, err
	}
	edits, err := f.edits(s)
	return edits, cmp.Or(err, cmp.Or(s.reasons()...))
}

func (s *survey) reasons() (reasons []error) {
	for _, name := range slices.Sorted(maps.Keys(s.refused)) {
		reasons = append(reasons, s.refused[name])
	}
	return reasons
}

func (f *Folder) edits(s *survey) (edits []Edit, err error) {
	if len(s.edited) == 0 {
		return nil, nil
	}
	log, err := f.j.Entries(handEdit)
	if err != nil {
		return nil, err
	}
	saved := map[string]bool{}
	for _, entry := range log {
		for _, id := range entry.Covers {
			saved[id] = true
		}
	}
	bases := map[gitstate.ID]*Journal{}
	for _, name := range slices.Sorted(maps.Keys(s.edited)) {
		if name == stateFile {
			continue
		}
		file, commit := cutStamp(normalize(s.edited[name]))
		if commit == "" {
			commit = gitstate.ID(f.memo.Files[name].Commit)
		}
		edit := Edit{File: name, id: hash(name, "\x00", string(commit), file)}
		if saved[edit.id] {
			continue
		}
		if _, loaded := bases[commit]; !loaded {
			if bases[commit], err = f.base(commit); err != nil {
				return nil, err
			}
		}
		switch changes, err := f.merge(&edit, file, bases[commit]); {
		case fault.Is(err, "journal-file"):
			s.refused[name] = err
		case err != nil:
			return nil, err
		case changes:
			edits = append(edits, edit)
		}
	}
	return edits, nil
}

// base returns nil for a commit that is not one of this Change's.
func (f *Folder) base(commit gitstate.ID) (*Journal, error) {
	if commit == "" {
		return nil, nil
	}
	base, err := f.j.At(commit)
	if _, foreign := errors.AsType[*fault.Error](err); foreign {
		return nil, nil
	}
	return base, err
}

// merge completes the edit, and reports whether it changes what is stored.
func (f *Folder) merge(edit *Edit, file string, base *Journal) (bool, error) {
	name, parts := edit.File, partsOf(edit.File)
	if !utf8.ValidString(file) || strings.ContainsRune(file, 0) {
		return false, f.unfit(name, "it is not UTF-8 text", "save it as UTF-8")
	}
	texts, err := f.j.texts()
	if err != nil {
		return false, err
	}
	generator, was := f.j, ""
	if base != nil {
		if was, err = base.Text(name); err != nil {
			return false, err
		}
		generator, was = base, withOpenings(was, parts)
	}
	edit.Text, err = generator.generating(name, recent, func(parts []part, content func(part) string) string { return collapse(file, parts, content) })
	switch {
	case err != nil:
		return false, err
	case len(edit.Text) > maxText:
		return false, f.tooLarge(name)
	case texts[name] == "":
		return true, f.requireOwnName(name, texts)
	}
	stored, err := f.j.Text(name)
	stored = withOpenings(stored, parts)
	edit.Text, edit.Conflict = mergeText(was, edit.Text, stored)
	return edit.Text != stored, err
}

func (f *Folder) requireOwnName(name string, texts map[string]gitstate.ID) error {
	for other := range texts {
		if strings.EqualFold(other, name) {
			return f.unfit(name, "it differs from "+text.Path(other)+" only by case, which some file systems ignore", "rename it")
		}
	}
	return nil
}

// mergeText merges three ways. Where that fails it keeps both versions of the
// stretch in which they differ.
func mergeText(base, edited, stored string) (merged string, conflict bool) {
	if stored == base {
		return edited, false
	}
	if merged, ok := lines.Merge(base, edited, stored); ok {
		return merged, false
	}
	ours, theirs := slices.Collect(strings.Lines(edited)), slices.Collect(strings.Lines(stored))
	head, tail, shorter := 0, 0, min(len(ours), len(theirs))
	for head < shorter && ours[head] == theirs[head] {
		head++
	}
	for head+tail < shorter && ours[len(ours)-1-tail] == theirs[len(theirs)-1-tail] {
		tail++
	}
	if head+tail == len(theirs) { // the edit has all that is stored, and goes on from there
		return edited, false
	}
	return strings.Join(slices.Concat(
		ours[:head], []string{"<<<<<<< edited here\n"}, ours[head:len(ours)-tail], []string{"=======\n"},
		theirs[head:len(theirs)-tail], []string{">>>>>>> stored meanwhile\n"}, ours[len(ours)-tail:],
	), ""), true
}

// Save stores edits. It notes which they were, so that none is merged twice if
// the folder is not rewritten afterwards.
func (d *Draft) Save(edits []Edit) error {
	if len(edits) == 0 {
		return nil
	}
	var entry Entry
	for _, edit := range edits {
		d.written[edit.File] = edit.Text
		entry.Items, entry.Covers = append(entry.Items, edit.File), append(entry.Covers, edit.id)
	}
	d.Add(handEdit, entry)
	return d.Commit("Edit " + text.List(entry.Items, 3))
}
