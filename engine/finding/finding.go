// Package finding owns what a reviewer reports, and the forms in which it may
// come. It never touches git, and may import change, fault and text.
package finding

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"git-tenon/engine/change"
	"git-tenon/engine/fault"
	"git-tenon/engine/text"
)

// Finding is one thing that a reviewer objects to.
type Finding struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Path     string `json:"path,omitempty"`
	Line     int    `json:"line,omitempty"`
}

// MaxSize is the longest report in bytes.
const MaxSize = 1 << 20

// Parse reads a finding written as severity:message.
func Parse(written string) Finding {
	severity, message, _ := strings.Cut(written, ":")
	return Finding{Severity: severity, Message: message}
}

// ErrEmpty refuses a report that says nothing, which is what a reviewer that failed leaves.
func ErrEmpty() error {
	return fault.New("invalid-findings", "the report is empty, so nothing is recorded").
		WithHint(`give --finding "<severity>: <text>" for each finding, or JSON; a review that found nothing is --clean, or []`)
}

// Read reads JSON: a list of findings, or an object with that list under "findings".
func Read(r io.Reader) ([]Finding, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxSize {
		return nil, fault.New("too-large", "the findings are longer than the limit of 1 MiB").WithHint("report the gravest ones")
	}
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte(text.BOM))); len(data) == 0 {
		return nil, ErrEmpty()
	}
	var report struct {
		Findings []Finding `json:"findings"`
	}
	if data[0] == '[' {
		err = json.Unmarshal(data, &report.Findings)
	} else {
		err = json.Unmarshal(data, &report)
	}
	const form = `give JSON such as {"findings": [{"severity": "high", "message": "..."}]}, with [] for a clean review`
	switch {
	case err != nil:
		return nil, fault.New("invalid-findings", "cannot read the findings: %w", err).WithHint(form)
	case report.Findings == nil: // some other JSON must not pass for a clean review
		return nil, fault.New("invalid-findings", `the report has no list under "findings"`).WithHint(form)
	}
	return report.Findings, nil
}

// Tidy checks findings and returns them the gravest first.
func Tidy(findings []Finding) ([]Finding, error) {
	tidy := make([]Finding, len(findings))
	for i, f := range findings {
		f.Severity, f.Message = strings.ToLower(strings.TrimSpace(f.Severity)), strings.TrimSpace(f.Message)
		if change.Gravity(f.Severity) < 0 {
			return nil, fault.New("invalid-findings", "finding %d has the severity %q", i+1, text.Cut(f.Severity, 40)).
				WithHint("%s", text.Choices(f.Severity, change.FindingSeverities()))
		}
		if f.Message == "" {
			return nil, fault.New("invalid-findings", "finding %d has no message", i+1).
				WithHint(`say what is wrong: --finding "%s: what and where", or "message" in JSON`, f.Severity)
		}
		tidy[i] = f
	}
	slices.SortStableFunc(tidy, func(a, b Finding) int { return cmp.Compare(change.Gravity(b.Severity), change.Gravity(a.Severity)) })
	return tidy, nil
}
