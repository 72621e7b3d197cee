// Package coverage owns reading coverage files. It imports nothing of ours.
package coverage

import (
	"errors"
	"fmt"
	"io"
)

// The figures that a floor can be set on.
const (
	Lines        = "lines"
	Branches     = "branches"
	Functions    = "functions"
	Statements   = "statements"
	ChangedLines = "changed_lines"
)

// Figures lists every figure.
func Figures() []string { return []string{Lines, Branches, Functions, Statements, ChangedLines} }

// Formats lists every coverage format.
func Formats() []string { return []string{"lcov", "cobertura", "istanbul-summary", "go-cover"} }

// Count is how much of something ran.
type Count struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

// Percent is 100 where there is nothing to cover.
func (c Count) Percent() float64 {
	if c.Total == 0 {
		return 100
	}
	return 100 * float64(c.Covered) / float64(c.Total)
}

// Add counts one more item.
func (c *Count) Add(covered bool) {
	c.Total++
	if covered {
		c.Covered++
	}
}

// Profile is one coverage file.
type Profile struct {
	// Totals holds the figures that the file gives, and no others.
	Totals map[string]Count
	// Files says whether each executable line ran, by the file's name as the tool
	// wrote it. It is empty for a summary.
	Files map[string]map[int]bool
	// Sources are the folders that those names may be relative to.
	Sources []string
}

// Read parses a whole coverage file.
func Read(format string, r io.Reader) (*Profile, error) {
	p := &Profile{Totals: map[string]Count{}, Files: map[string]map[int]bool{}}
	var err error
	switch format {
	case "lcov":
		err = p.readLCOV(r)
	case "cobertura":
		err = p.readCobertura(r)
	case "istanbul-summary":
		err = p.readSummary(r)
	case "go-cover":
		err = p.readGo(r)
	default:
		err = fmt.Errorf("unknown format %s", format)
	}
	if err != nil {
		return nil, err
	}
	for _, lines := range p.Files {
		for _, ran := range lines {
			p.count(Lines, ran)
		}
	}
	if p.Totals[Lines].Total == 0 {
		return nil, errors.New("it measures no line")
	}
	return p, nil
}

func (p *Profile) count(figure string, covered bool) {
	c := p.Totals[figure]
	c.Add(covered)
	p.Totals[figure] = c
}

// line records a line; one that is listed twice ran if either says so.
func (p *Profile) line(file string, number int, ran bool) {
	if p.Files[file] == nil {
		p.Files[file] = map[int]bool{}
	}
	p.Files[file][number] = p.Files[file][number] || ran
}
