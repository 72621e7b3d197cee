// Package report owns reading the reports of test runners. Every reader streams,
// so memory follows the number of cases and not the size of their output. It
// imports nothing of ours.
package report

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Status is how a case ended.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	Flaky   Status = "flaky" // passed on a retry
)

// Separator joins a case's file, groups and title.
const Separator = " › "

// The formats that need a name in code.
const (
	ExitCode      = "exit-code"
	GoJSON        = "go-json"
	Playwright    = "playwright-json"
	BenchmarkJSON = "benchmark-json"
)

// Formats lists every report format.
func Formats() []string {
	return []string{"junit", "tap", GoJSON, "jest-json", "vitest-json", Playwright, BenchmarkJSON, ExitCode}
}

// Case is one test.
type Case struct {
	// File is the file, package or class that the runner gives, if any.
	File string
	// Name is the enclosing groups and the title.
	Name string
	// Browser is the Playwright project.
	Browser string
	Status  Status
}

// ID names the case within its suite.
func (c Case) ID() string {
	id := join(c.File, c.Name)
	if c.Browser != "" {
		id += " [" + c.Browser + "]"
	}
	return id
}

var errTruncated = errors.New("it ends too early")

// Read lists the cases of a whole report. Since go test -json prints nothing for
// people, the output of its failures goes to log.
func Read(format string, r io.Reader, log io.Writer) (cases []Case, err error) {
	switch format {
	case "junit":
		cases, err = readJUnit(r)
	case "tap":
		cases, err = readTAP(r)
	case GoJSON:
		cases, err = readGo(r, log)
	case "jest-json", "vitest-json":
		cases, err = readJest(r)
	case Playwright:
		cases, err = readPlaywright(r)
	default:
		err = fmt.Errorf("the format %s has no cases", format)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errTruncated
	}
	if err != nil {
		return nil, err
	}
	return cases, nil
}

func join(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, Separator)
}

func anyFailed(cases []Case) bool {
	for _, c := range cases {
		if c.Status == Failed {
			return true
		}
	}
	return false
}
