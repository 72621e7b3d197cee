package journal

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Story is one piece of the work, as its entries leave it.
type Story struct {
	Key      string `json:"key"`
	Title    string `json:"title"`
	Status   string `json:"status"`
	Assignee string `json:"assignee"`
	Done     bool   `json:"done"`
	// Notes are its iteration history.
	Notes []*Entry `json:"notes"`

	// latest is its last entry.
	latest *Entry
}

// The types of a story's notes.
const (
	NoteDone     = "What was done"
	NoteFeedback = "Feedback"
	NoteTests    = "Test results"
)

// ValidateKey refuses a story key that is not a plain file name.
func ValidateKey(key string) error {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	if key == "" || len(key) > 100 || strings.ContainsFunc(key, foreign) || key[0] == '.' || key[0] == '-' {
		return fault.New("invalid-story", "%q is not a story key, which names a file in the Journal's folder", text.Cut(key, 80)).
			WithHint("use up to 100 letters, digits, dots, dashes and underscores, such as SHOP-12")
	}
	return nil
}

// StoryFile is the path of a story in the folder.
func StoryFile(key string) string { return storiesDir + "/" + key + ".md" }

func storyKey(name string) (string, bool) {
	dir, file := path.Split(name)
	key, ok := strings.CutSuffix(file, ".md")
	return key, ok && dir == storiesDir+"/"
}

// Stories lists the stories in the order in which they came, then those that are
// only a file.
func (j *Journal) Stories() ([]Story, error) { return j.stories() }

func (j *Journal) foldStories() ([]Story, error) {
	entries, err := j.Entries(StoryNote)
	if err != nil {
		return nil, err
	}
	texts, err := j.texts()
	if err != nil {
		return nil, err
	}
	stories, position := make([]Story, 0, len(texts)), make(map[string]int, len(texts))
	find := func(key string) *Story {
		if _, known := position[key]; !known {
			position[key], stories = len(stories), append(stories, Story{Key: key, Status: "To Do", Notes: []*Entry{}})
		}
		return &stories[position[key]]
	}
	for _, entry := range entries {
		find(entry.Story).apply(entry)
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if key, ok := storyKey(name); ok {
			find(key)
		}
	}
	return stories, nil
}

func (j *Journal) indexStories() (map[string]*Story, error) {
	stories, err := j.stories()
	index := make(map[string]*Story, len(stories))
	for i := range stories {
		index[stories[i].Key] = &stories[i]
	}
	return index, err
}

func (s *Story) apply(entry *Entry) {
	s.Title, s.Assignee, s.latest = cmp.Or(entry.Title, s.Title), cmp.Or(entry.Assignee, s.Assignee), entry
	if entry.Status != "" {
		s.Status = entry.Status
		s.Done = entry.Done || slices.Contains([]string{"done", "closed", "resolved", "complete", "completed"}, strings.ToLower(s.Status))
	}
	if entry.Text != "" {
		s.Notes = append(s.Notes, entry)
	}
}

// CurrentStory is the unfinished story that somebody touched last, or else the
// first unfinished one. It is nil if there is none.
func (j *Journal) CurrentStory() (*Story, error) {
	stories, err := j.stories()
	var current *Story
	for i := range stories {
		if story := &stories[i]; !story.Done && (current == nil || story.touched() > current.touched()) {
			current = story
		}
	}
	return current, err
}

// touched is zero for a story that was only listed.
func (s *Story) touched() int {
	if e := s.latest; e != nil && !e.Imported && (e.Status != "" || e.Text != "") {
		return e.Number
	}
	return 0
}

// Spelling returns key as the Journal has it already, whatever the case, since
// some file systems would give two spellings one file.
func (j *Journal) Spelling(key string) (string, error) {
	stories, err := j.stories()
	if i := slices.IndexFunc(stories, func(s Story) bool { return strings.EqualFold(s.Key, key) }); i >= 0 {
		return stories[i].Key, err
	}
	return key, err
}
