// Package brief owns WORKFLOW.md: the runner's settings, the agent's prompt
// template, and which of the three possible files applies. It knows nothing of
// git or Changes, starts no command, and imports only disk, fault, text and yamlfile of ours.
package brief

import (
	"errors"
	"fmt"
	"strings"

	"git-tenon/engine/fault"
	"git-tenon/engine/text"
	"git-tenon/engine/yamlfile"
)

// Brief is a valid WORKFLOW.md. Its JSON holds no secret.
type Brief struct {
	// Source and Reason are set by [Places.Resolve].
	Source Source `json:"source,omitzero"`
	Reason string `json:"reason,omitzero"`
	Path   string `json:"path"`
	Config Config `json:"config"`
	Body   string `json:"body"`

	bodyLine int
}

// Load reads and checks the Brief in a file.
func Load(path string) (*Brief, error) {
	data, err := yamlfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse checks the settings and every branch of the body, and reports all
// problems at once, as a fault that wraps a [*yamlfile.Error].
func Parse(path string, data []byte) (*Brief, error) {
	b := &Brief{Path: path, Config: defaults()}
	source := text.PlainMarkdown(string(data))
	if strings.ContainsRune(source, 0) {
		return nil, invalid(b.problem(1, "the file has NUL bytes; save it as UTF-8 text"))
	}
	front, body, closed := split(source)
	if !closed {
		return nil, invalid(b.problem(1, "the front matter never ends; close it with a line of ---"))
	}
	b.Body, b.bodyLine = body, 1+strings.Count(source[:len(source)-len(body)], "\n")

	var problems []yamlfile.Problem
	doc := yamlfile.Options{AllowUnknown: true}.Decode(path, []byte(front), &b.Config)
	b.Config.check(doc)
	if found, ok := errors.AsType[*yamlfile.Error](doc.Err()); ok {
		problems = found.Problems
	}
	if problems = append(problems, b.checkBody()...); len(problems) > 0 {
		return nil, invalid(problems...)
	}
	return b, nil
}

// split cuts off the front matter, keeping its opening line so that YAML's
// line numbers are the file's. Blank lines may come before it.
func split(source string) (front, body string, closed bool) {
	opened, at := false, 0
	for line := range strings.Lines(source) {
		rest, dashes := strings.CutPrefix(line, "---")
		rest = strings.TrimSpace(rest)
		switch fence := dashes && (rest == "" || rest[0] == '#'); {
		case fence && opened:
			return source[:at], source[at+len(line):], true
		case fence:
			opened = true
		case !opened && strings.TrimSpace(line) != "":
			return "", source, true
		}
		at += len(line)
	}
	return "", source, !opened
}

func (b *Brief) problem(line int, format string, args ...any) yamlfile.Problem {
	return yamlfile.Problem{File: b.Path, Line: line, Column: 1, Message: fmt.Sprintf(format, args...)}
}

func invalid(problems ...yamlfile.Problem) error {
	return fault.New("invalid-file", "%w", &yamlfile.Error{Problems: problems})
}
