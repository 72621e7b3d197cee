package report

import (
	"errors"
	"io"
)

func readPlaywright(r io.Reader) ([]Case, error) {
	var (
		cases    []Case
		failures []struct{}
		found    bool
	)
	err := document(r, func(s stream, key string) error {
		switch key {
		case "errors":
			return s.Decode(&failures)
		case "suites":
			found = true
			return s.array(func() error { return readPlaywrightSuite(s, &cases, 0) })
		}
		return s.skip()
	})
	if err == nil && !found {
		err = errors.New("it has no suites")
	}
	if len(failures) > 0 {
		cases = append(cases, Case{Name: "(outside any test)", Status: Failed})
	}
	return cases, err
}

// readPlaywrightSuite reads a file at depth 0, and a describe block below it.
func readPlaywrightSuite(s stream, cases *[]Case, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	var title string
	first := len(*cases)
	err := s.object(func(key string) error {
		switch key {
		case "title":
			return s.Decode(&title)
		case "suites":
			return s.array(func() error { return readPlaywrightSuite(s, cases, depth+1) })
		case "specs":
			return s.array(func() error { return readPlaywrightSpec(s, cases) })
		}
		return s.skip()
	})
	for i := first; depth > 0 && i < len(*cases); i++ {
		(*cases)[i].Name = join(title, (*cases)[i].Name)
	}
	return err
}

func readPlaywrightSpec(s stream, cases *[]Case) error {
	var spec struct {
		Title, File string
		Tests       []struct{ ProjectName, Status string }
	}
	err := s.Decode(&spec)
	for _, test := range spec.Tests {
		c := Case{File: spec.File, Name: spec.Title, Browser: test.ProjectName, Status: Failed}
		switch test.Status {
		case "expected":
			c.Status = Passed
		case "flaky":
			c.Status = Flaky
		case "skipped":
			c.Status = Skipped
		}
		*cases = append(*cases, c)
	}
	return err
}
