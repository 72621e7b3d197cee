package report

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

type junitCase struct {
	Name      string    `xml:"name,attr"`
	Class     string    `xml:"classname,attr"`
	File      string    `xml:"file,attr"`
	Status    string    `xml:"status,attr"`
	Failure   *struct{} `xml:"failure"`
	Error     *struct{} `xml:"error"`
	Skipped   *struct{} `xml:"skipped"`
	FlakyFail *struct{} `xml:"flakyFailure"`
	FlakyErr  *struct{} `xml:"flakyError"`
}

func (c junitCase) status() Status {
	switch {
	case c.Failure != nil || c.Error != nil:
		return Failed
	case c.Skipped != nil || c.Status == "notrun" || c.Status == "disabled":
		return Skipped
	case c.FlakyFail != nil || c.FlakyErr != nil:
		return Flaky
	}
	return Passed
}

// readJUnit decodes a case at a time. The JUnit libraries build the whole tree
// with a copy of the text at each level, and drop the cases that node's runner
// puts outside any testsuite.
func readJUnit(r io.Reader) ([]Case, error) {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var (
		cases  []Case
		groups []string
		found  bool
	)
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && found:
			return cases, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it has no testsuite element")
		case err != nil:
			return nil, err
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "testsuite" {
			groups = groups[:len(groups)-1]
		}
		start, _ := token.(xml.StartElement)
		switch start.Name.Local {
		case "testsuites":
			found = true
		case "testsuite":
			if found, groups = true, append(groups, nameOf(start)); len(groups) > maxDepth {
				return nil, errTooDeep
			}
		case "failure", "error":
			cases = append(cases, Case{Name: join(join(groups...), "(outside any test)"), Status: Failed})
		case "testcase":
			var c junitCase
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return nil, err
			}
			cases = append(cases, c.within(groups))
		}
	}
}

func (c junitCase) within(groups []string) Case {
	name := strings.ReplaceAll(c.Name, " > ", Separator)
	switch {
	case c.Class == "test" || c.Class == "":
		// Node's runner gives every case the class "test"; its suites tell them apart.
		return Case{File: c.File, Name: join(join(groups...), name), Status: c.status()}
	case c.File != "" && c.File != c.Class:
		name = join(c.Class, name)
	}
	return Case{File: cmp.Or(c.File, c.Class), Name: name, Status: c.status()}
}

func nameOf(element xml.StartElement) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == "name" {
			return attr.Value
		}
	}
	return ""
}
