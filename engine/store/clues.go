package store

import (
	"fmt"
	"hash/crc32"
	"maps"
	"strings"

	"git-tenon/gitstate"
)

// A clue is a word that may lead to a Change. One local file has the clues of each
// Change's tip, hashed, so that a search need not read the Changes that have none of
// those it seeks. A commit never changes, so a line is never out of date; a tip
// that has no line is read.

const cluesFile = "clues"

// Few is how many Changes are read sooner than ruled out.
const Few = 200

// clues lists the Change's names, its branch while it is active, and the commits
// and paths of its work. Change [sealClues] whenever this lists more.
func (g Glimpse) clues() []string {
	clues := []string{g.Key, g.ID, g.Name}
	if g.IsActive() {
		clues = append(clues, g.Branch)
	}
	for _, commit := range g.Work.Commits {
		clues = append(clues, string(commit.ID), commit.Key)
	}
	for _, entry := range g.Work.Entries {
		clues = append(clues, string(entry.Path))
	}
	return clues
}

const hashSize = 8

func hashOf(words string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(words))) }

// sealClues gives the file's first line, which tells one that is damaged or of another version.
func sealClues(body string) string { return "1 " + hashOf(body) }

// Search is [Store.Glimpses] for the Changes that have one of the clues. It may
// return any of the others too.
func (s *Store) Search(tips map[string]gitstate.ID, clues []string) ([]Glimpse, error) {
	if len(tips) <= Few {
		return s.Glimpses(tips)
	}
	sought := make(map[string]bool, len(clues))
	for _, clue := range clues {
		sought[hashOf(clue)] = true
	}
	known := s.readClues()
	if s.KeepIndex {
		s.learnClues(known, tips)
	}
	tips = maps.Clone(tips)
	maps.DeleteFunc(tips, func(_ string, tip gitstate.ID) bool {
		hashes, listed := known[tip]
		for len(hashes) > 0 && !sought[hashes[:hashSize]] {
			hashes = hashes[hashSize:]
		}
		return listed && hashes == ""
	})
	return s.Glimpses(tips)
}

// KeepClues makes later searches among these Changes quick.
func (s *Store) KeepClues(tips map[string]gitstate.ID) {
	if len(tips) > Few {
		s.learnClues(s.readClues(), tips)
	}
}

// readClues maps tips to the hashes of their clues.
func (s *Store) readClues() map[gitstate.ID]string {
	seal, body, _ := strings.Cut(s.repo.ReadCache(cluesFile), "\n")
	known := make(map[gitstate.ID]string, strings.Count(body, "\n"))
	if seal != sealClues(body) {
		return known
	}
	for line := range strings.Lines(body) {
		if tip, hashes, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); len(hashes)%hashSize == 0 {
			known[gitstate.ID(tip)] = hashes
		}
	}
	return known
}

// learnClues adds the tips that known lacks, and saves those of all the tips. What
// fails here is only read again.
func (s *Store) learnClues(known map[gitstate.ID]string, tips map[string]gitstate.ID) {
	unknown := map[string]gitstate.ID{}
	for key, tip := range tips {
		if known[tip] == "" {
			unknown[key] = tip
		}
	}
	glimpses, err := s.Glimpses(unknown)
	if err != nil || len(glimpses) == 0 {
		return
	}
	for _, glimpse := range glimpses {
		var hashes strings.Builder
		for _, clue := range glimpse.clues() {
			hashes.WriteString(hashOf(clue))
		}
		known[glimpse.Tip] = hashes.String()
	}
	var body strings.Builder
	for _, tip := range tips {
		if hashes := known[tip]; hashes != "" {
			body.WriteString(string(tip) + " " + hashes + "\n")
		}
	}
	_ = s.repo.WriteLocal(cluesFile, []byte(sealClues(body.String())+"\n"+body.String()))
}
