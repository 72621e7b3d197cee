package workflow

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Default names the only Workflow whose Tracks routing may choose unasked.
const Default = "default"

// Route says which requests a Track is for. It is no part of the Plan.
type Route struct {
	Keywords []string `yaml:"keywords" json:"keywords" doc:"Words and phrases; each one found in a request scores a point."`
	Exclude  []string `yaml:"exclude" json:"exclude" doc:"Words and phrases; any one found makes the score zero."`
	Priority int      `yaml:"priority" json:"priority" doc:"Between equal scores, the higher priority wins."`
	Fallback bool     `yaml:"fallback" json:"fallback" doc:"Take the requests that nothing matches."`
}

// Candidate is a Track that suits a request.
type Candidate struct {
	Workflow string `json:"workflow"`
	Track    string `json:"track"`
	Score    int    `json:"score"`
}

// Routing is the answer to a request. With no Candidates, nothing suits it.
type Routing struct {
	Selected *Candidate `json:"selected"`
	// NeedsChoice means that the winner is from a custom Workflow, or tied.
	NeedsChoice bool `json:"needs_choice"`
	// Candidates has the best first.
	Candidates []Candidate `json:"candidates"`
}

type ranked struct {
	Candidate
	// named is 2 for <workflow>:<track> in the request, and 1 for the bare id.
	named, priority int
}

func (a ranked) compare(b ranked) int {
	return cmp.Or(b.named-a.named, b.Score-a.Score, cmp.Compare(b.priority, a.priority))
}

// Choose routes a request, such as a Change's title, to a Track.
func Choose(request string, workflows []*Workflow) Routing {
	request = fold(request)
	var matches, fallbacks []ranked
	for _, w := range workflows {
		for _, t := range w.Tracks {
			r := ranked{Candidate: Candidate{Workflow: w.Name, Track: t.ID}, named: naming(request, w, t)}
			if t.Route != nil {
				r.Score, r.priority = t.Route.score(request), t.Route.Priority
			}
			if r.named > 0 || r.Score > 0 {
				matches = append(matches, r)
			} else if t.Route != nil && t.Route.Fallback {
				fallbacks = append(fallbacks, r)
			}
		}
	}
	if len(matches) == 0 {
		matches = fallbacks
	}
	slices.SortStableFunc(matches, ranked.compare)
	routing := Routing{Candidates: make([]Candidate, len(matches))}
	for i, r := range matches {
		routing.Candidates[i] = r.Candidate
	}
	if len(matches) > 0 {
		routing.NeedsChoice = matches[0].Workflow != Default || len(matches) > 1 && matches[0].compare(matches[1]) == 0
		if !routing.NeedsChoice {
			routing.Selected = &matches[0].Candidate
		}
	}
	return routing
}

func naming(request string, w *Workflow, t Track) int {
	inName := func(r rune) bool { return inWord(r) || r == '-' || r == '_' }
	switch {
	case t.ID != "" && contains(request, fold(ref(w.Name, t.ID)), inName):
		return 2
	case t.ID != "" && contains(request, fold(t.ID), inName):
		return 1
	// Without a route, "a simple fix" would name the Workflow simple.
	case t.ID == "" && t.Route != nil && contains(request, fold(w.Name), inName):
		return 1
	}
	return 0
}

func (r *Route) score(request string) int {
	if slices.ContainsFunc(r.Exclude, func(word string) bool { return contains(request, fold(word), inWord) }) {
		return 0
	}
	found := map[string]bool{}
	for _, word := range r.Keywords {
		if word = fold(word); contains(request, word, inWord) {
			found[word] = true
		}
	}
	return len(found)
}

// fold removes differences of case and spacing.
func fold(s string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ToUpper(s))), " ")
}

// contains finds phrase where neither of its ends runs on into a longer word.
func contains(request, phrase string, joins func(rune) bool) bool {
	first, size := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	for from := 0; phrase != ""; from += size {
		i := strings.Index(request[from:], phrase)
		if i < 0 {
			break
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(request[:from])
		after, _ := utf8.DecodeRuneInString(request[from+len(phrase):])
		if runsOn := joins(before) && joins(first) || joins(last) && joins(after); !runsOn {
			return true
		}
	}
	return false
}

// inWord reports whether r is part of a word in a script that puts spaces between words.
func inWord(r rune) bool {
	const longVowel = 'ー' // Japanese, but listed under no one script
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != longVowel &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}
