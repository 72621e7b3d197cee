package report

import (
	"errors"
	"io"
)

// readJest reads Jest's JSON, which Vitest writes too.
func readJest(r io.Reader) ([]Case, error) {
	var cases []Case
	success, found := true, false
	err := document(r, func(s stream, key string) error {
		switch key {
		case "success":
			return s.Decode(&success)
		case "testResults":
			found = true
			return s.array(func() error {
				file, err := readJestFile(s)
				cases = append(cases, file...)
				return err
			})
		}
		return s.skip()
	})
	if err == nil && !found {
		err = errors.New("it has no testResults")
	}
	if !success && len(cases) > 0 && !anyFailed(cases) {
		cases = append(cases, Case{Name: "(outside any test)", Status: Failed})
	}
	return cases, err
}

func readJestFile(s stream) (cases []Case, err error) {
	var name, status string
	err = s.object(func(key string) error {
		switch key {
		case "name":
			return s.Decode(&name)
		case "status":
			return s.Decode(&status)
		case "assertionResults":
			return s.array(func() error {
				var a jestAssertion
				err := s.Decode(&a)
				cases = append(cases, Case{Name: join(append(a.AncestorTitles, a.Title)...), Status: a.status()})
				return err
			})
		}
		return s.skip()
	})
	if status == "failed" && !anyFailed(cases) {
		cases = append(cases, Case{Status: Failed})
	}
	for i := range cases {
		cases[i].File = name
	}
	return cases, err
}

type jestAssertion struct {
	AncestorTitles  []string
	Title, Status   string
	Invocations     int
	FailureMessages []string
}

func (a jestAssertion) status() Status {
	switch a.Status {
	case "passed":
		// Jest counts the attempts; Vitest keeps the failures of the earlier ones.
		if a.Invocations > 1 || len(a.FailureMessages) > 0 {
			return Flaky
		}
		return Passed
	case "skipped", "pending", "todo", "disabled":
		return Skipped
	}
	return Failed
}
